#include "formats/json_records.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <utility>

#include "claret/error.hpp"
#include "formats/limits.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

constexpr unsigned quote = 1, backslash = 2, opening = 4, closing = 8, line_end = 16, non_finite = 32;

constexpr auto json_roles = [] {
    std::array<std::uint8_t, 256> roles{};
    roles['"'] = quote;
    roles['\\'] = backslash;
    roles['{'] = roles['['] = opening;
    roles['}'] = roles[']'] = closing;
    roles['\n'] = line_end;
    roles['N'] = roles['I'] = non_finite;
    return roles;
}();

std::string with_null_for_non_finite(std::string_view text) {
    std::string result;
    bool in_string = false;
    while (!text.empty()) {
        std::size_t bare = 0;
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (!in_string && text.starts_with(word)) bare = word.size();
        }
        const std::size_t plain = in_string && text.front() == '\\' && text.size() > 1 ? 2 : 1;
        in_string ^= text.front() == '"';
        result += bare > 0 ? "null" : text.substr(0, plain);
        text.remove_prefix(bare > 0 ? bare : plain);
    }
    return result;
}

}  // namespace

void JsonRecords::feed(std::string_view text, std::vector<JsonRecord>& records) {
    while (!text.empty()) {
        if (depth_ == 0) {
            step_between_records(text.front());
            text.remove_prefix(1);
            continue;
        }
        if (is_broken_off(text.front())) {
            close_record(records);
            continue;
        }
        const std::size_t used = scan_record(text);
        if (open_.text.size() + used > max_record_bytes) {
            line_ = open_.line;
            fail(
                fmt::format("a pattern takes more than {} MiB, which is the limit", max_record_bytes >> 20U));
        }
        open_.text += text.substr(0, used);
        text.remove_prefix(used);
        if (open_.text.ends_with('\n')) ++line_;
        if (depth_ == 0 || is_broken_off(0)) close_record(records);
    }
}

void JsonRecords::finish(std::vector<JsonRecord>& records) {
    if (depth_ > 0) return close_record(records);
    if (expecting_ != Expecting::anything) fail("malformed JSON: the array of patterns is not closed");
}

void JsonRecords::step_between_records(char next) {
    constexpr std::string_view blanks = " \t\r\n";
    constexpr std::string_view mark = "\xef\xbb\xbf";  // left in mid-file when files are concatenated
    line_ += next == '\n' ? 1 : 0;
    if (++gap_ > max_record_bytes)
        fail(fmt::format("more than {} MiB without a pattern, which is the limit", max_record_bytes >> 20U));
    if (blanks.contains(next) || mark.contains(next)) return;
    blank_ = false;
    if (next == '{' && expecting_ != Expecting::comma) {
        open_ = {"{", line_};
        depth_ = 1;
    } else if (next == '[' && expecting_ == Expecting::anything) {
        expecting_ = Expecting::first_element;
    } else if (next == ',' && expecting_ == Expecting::comma) {
        expecting_ = Expecting::element;
    } else if (next == ']' && (expecting_ == Expecting::comma || expecting_ == Expecting::first_element)) {
        expecting_ = Expecting::anything;
    } else {
        fail(fmt::format("malformed JSON: expected {} but found '{}'",
                         expecting_ == Expecting::comma ? "',' or ']'" : "a pattern, which starts with '{',",
                         next));
    }
}

// One thread sees every byte here, so the loop has few branches, and keeps its state in registers.
std::size_t JsonRecords::scan_record(std::string_view text) {
    int depth = depth_;
    unsigned outside = in_string_ ? 0U : ~0U, seen = 0;
    std::size_t at = std::exchange(escaped_, false) && text.front() != '\n' ? 1 : 0;
    while (at < text.size()) {
        const unsigned role = json_roles[static_cast<unsigned char>(text[at++])];
        outside ^= -(role & quote);
        seen |= role & outside;
        if ((role & (line_end | backslash | (outside & (opening | closing)))) == 0) continue;
        if (role == line_end) break;
        if (role == backslash) {
            escaped_ = at == text.size();
            at += escaped_ || text[at] == '\n' ? 0 : 1;
            continue;
        }
        depth += role == opening ? 1 : -1;
        if (depth == 0) break;
        if (depth > max_nesting)
            fail(fmt::format("JSON is nested more than {} deep, which is the limit", max_nesting));
    }
    depth_ = depth;
    in_string_ = outside == 0;
    has_bare_word_ |= (seen & non_finite) != 0;
    return at;
}

// A line that was cut short must not swallow the lines after it. `next` is 0 if it has not arrived yet.
bool JsonRecords::is_broken_off(char next) const {
    if (!open_.text.ends_with('\n')) return false;
    if (in_string_) return true;
    if (one_per_line_ && line_ == open_.line + 1 && trimmed(open_.text) != "{") return true;
    return next == '{' && !std::string_view(",[:").contains(trimmed(open_.text).back());
}

void JsonRecords::close_record(std::vector<JsonRecord>& records) {
    open_.text.resize(trimmed(open_.text).size());
    if (std::exchange(has_bare_word_, false)) open_.text = with_null_for_non_finite(open_.text);
    const bool in_array = expecting_ != Expecting::anything;
    one_per_line_ = !in_array && open_.line == line_;
    if (in_array) expecting_ = Expecting::comma;
    in_string_ = escaped_ = false;
    depth_ = 0;
    gap_ = 0;
    records.push_back(std::move(open_));
}

void JsonRecords::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: line {}: {}", file_name_, line_, cause));
}

}  // namespace claret
