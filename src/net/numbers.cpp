#include "net/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace claret::net {
namespace {

bool take_char(std::string_view& text, char wanted) {
    if (!text.starts_with(wanted)) return false;
    text.remove_prefix(1);
    return true;
}

bool take_minus(std::string_view& text) {
    return !take_char(text, '+') && take_char(text, '-');
}

std::string_view take_digits(std::string_view& text) {
    const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return c < '0' || c > '9'; });
    const std::string_view digits(text.begin(), end);
    text.remove_prefix(digits.size());
    return digits;
}

// The digits before the decimal mark, with any thousands marks.
std::optional<std::string_view> take_whole_part(std::string_view& text, char thousands_mark) {
    const std::string_view first = take_digits(text);
    while (take_char(text, thousands_mark)) {
        if (first.empty() || first.size() > 3 || first[0] == '0' || take_digits(text).size() != 3) return {};
    }
    return std::string_view(first.begin(), text.begin());
}

std::optional<int> take_exponent(std::string_view& text) {
    if (!take_char(text, 'e') && !take_char(text, 'E')) return 0;
    const bool negative = take_minus(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return {};
    int exponent = 0;
    for (const char digit : digits) exponent = std::min(10 * exponent + (digit - '0'), 100'000'000);
    return negative ? -exponent : exponent;
}

}  // namespace

std::optional<Number> parse_number(std::string_view text, char mark) {
    const char thousands_mark = mark == '.' ? ',' : '.';
    const bool negative = take_minus(text);
    std::string_view rest = text;
    const auto whole = take_whole_part(rest, thousands_mark);
    if (!whole) return {};
    const std::string_view fraction = take_char(rest, mark) ? take_digits(rest) : "";
    const auto exponent = take_exponent(rest);
    if (!exponent || !rest.empty() || (whole->empty() && fraction.empty())) return {};

    std::string plain;
    if (text.contains(',') || mark != '.') {
        std::ranges::remove_copy(text, std::back_inserter(plain), thousands_mark);
        std::ranges::replace(plain, ',', '.');
        text = plain;
    }
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ec == std::errc::result_out_of_range) {
        const auto leading_digit = static_cast<long>(text.find_first_of("123456789"));
        value = static_cast<long>(whole->size()) - leading_digit + *exponent > 0 ? HUGE_VAL : 0;
    }
    return Number{negative ? 0 - value : value, std::max(0, static_cast<int>(fraction.size()) - *exponent)};
}

bool is_number(std::string_view text) {
    // Points alone never count as thousands marks here, or 192.168.100.200 would be a number.
    return parse_number(text) || (text.contains(',') && parse_number(text, ','));
}

}  // namespace claret::net
