#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace claret {

/// The text of one pattern, and the line on which it starts.
struct JsonRecord {
    std::string text;
    std::size_t line;
};

/// Cuts JSON text into its patterns, as it arrives: one object, an array of them, or one after another.
/// It only follows brackets and quotes, so that the records can be parsed side by side, in constant memory.
/// Python's bare NaN and Infinity become null.
class JsonRecords {
public:
    explicit JsonRecords(std::string file_name) : file_name_(std::move(file_name)) {}

    /// Appends the records that `text` completes.
    void feed(std::string_view text, std::vector<JsonRecord>& records);
    /// Appends an unfinished record, for the parser to complain about.
    void finish(std::vector<JsonRecord>& records);
    /// Whether there has been nothing but white space.
    bool is_blank() const { return blank_; }

private:
    enum class Expecting { anything, first_element, element, comma };

    void step_between_records(char next);
    /// Takes the open record up to its end, where depth_ becomes 0, or up to the end of a line. Returns how
    /// much.
    std::size_t scan_record(std::string_view text);
    bool is_broken_off(char next) const;
    void close_record(std::vector<JsonRecord>& records);
    [[noreturn]] void fail(std::string_view cause) const;

    std::string file_name_;
    JsonRecord open_{};
    std::size_t line_ = 1;
    std::size_t gap_ = 0;  // bytes since the last record
    int depth_ = 0;
    bool blank_ = true;
    bool in_string_ = false;
    bool escaped_ = false;
    bool has_bare_word_ = false;
    bool one_per_line_ = false;
    Expecting expecting_ = Expecting::anything;
};

}  // namespace claret
