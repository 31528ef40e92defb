#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace claret::net {

struct Record {
    std::vector<std::string> fields;
    std::size_t line = 0;  ///< Where the record starts, from 1.
};

/// Visits each record until `visit` returns false. Empty lines hold no record.
/// Returns what is wrong with the quoting, with the line, or nothing.
std::string for_each_record(std::string_view text, char separator,
                            const std::function<bool(const Record&)>& visit);

/// The names in a list such as a,b,"c, d". Throws UsageError if its quoting is wrong.
std::vector<std::string> split_names(std::string_view list);

/// A field that keeps the spaces at its ends when it is read back.
std::string output_field(std::string_view text);

/// Whether `written` is `text` behind the ' that stops a spreadsheet from running it as a formula.
bool is_guarded_form(std::string_view written, std::string_view text);

}  // namespace claret::net
