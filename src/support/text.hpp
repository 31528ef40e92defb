#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace claret {

/// How many bytes at the start of `text` are well-formed UTF-8.
std::size_t utf8_prefix_length(std::string_view text);

std::string_view trimmed(std::string_view text);

/// Text that is safe on a terminal: control characters and stray bytes are written as \xNN.
std::string printable(std::string_view text);

/// Users' text for a message: in quotes, printable, and cut if long.
std::string excerpt(std::string_view text);

/// Numbers by their value, and then other names, with a2 before a10.
bool is_naturally_before(const std::string& first, const std::string& second);

/// The text of a JSON string literal. Any other JSON is returned as it is.
std::string without_json_quotes(std::string_view json);

/// One CSV field, quoted where needed. Text that a spreadsheet would run as a formula gets a leading '.
std::string csv_field(std::string_view text);

/// A JSON string literal.
std::string json_string(std::string_view text);

}  // namespace claret
