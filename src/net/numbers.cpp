#include "net/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "claret/error.hpp"
#include "net/table.hpp"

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

// The first cell of each kind that bears on the decimal mark.
struct MarkEvidence {
    std::optional<std::size_t> point, comma;  // a number with that mark only
    std::optional<std::size_t> either;        // such as 1,234
};

MarkEvidence mark_evidence(const Cells& cells) {
    MarkEvidence evidence;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const std::string_view cell = cells[row];
        const bool has_comma = cell.find(',') != std::string_view::npos;
        if (!has_comma && (evidence.point || cell.find('.') == std::string_view::npos)) continue;
        const bool point = parse_number(cell, '.').has_value(), comma = parse_number(cell, ',').has_value();
        if (!point && !comma) continue;
        auto& first = point && comma ? evidence.either : point ? evidence.point : evidence.comma;
        if (!first) first = row;
    }
    return evidence;
}

bool has_decimal_commas(const Table& table) {
    return std::ranges::any_of(table.columns, [](const TableColumn& column) {
        return !first_text_row(column.cells) && mark_evidence(column.cells).comma;
    });
}

char find_decimal_mark(const Table& table, const TableColumn& column) {
    const auto [point, comma, either] = mark_evidence(column.cells);
    if (point && comma) {
        throw InputError(fmt::format("{} has a decimal comma, but {} has a decimal point; use one of the two",
                                     describe_cell(table, column, *comma), in_quotes(column.cells[*point])));
    }
    if (comma) return ',';
    if (point || !either) return '.';
    const char separator = table.format.separator.value_or(',');
    if (column.cells[*either].find(',') == std::string_view::npos) {
        if (separator == ',' || !has_decimal_commas(table)) return '.';
    } else if (separator == ';' || has_decimal_commas(table)) {
        return ',';
    }
    throw InputError(describe_cell(table, column, *either) +
                     " may show decimals or thousands; give --decimal point or --decimal comma");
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
    if (text.find(',') != std::string_view::npos || mark != '.') {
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
    return parse_number(text) || (text.find(',') != std::string_view::npos && parse_number(text, ','));
}

std::optional<std::size_t> first_text_row(const Cells& cells) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!is_missing(cells[row]) && !is_number(cells[row])) return row;
    }
    return {};
}

NumberColumn read_numbers(const Table& table, const TableColumn& column) {
    const char mark =
        table.format.decimal_mark ? *table.format.decimal_mark : find_decimal_mark(table, column);
    NumberColumn numbers{std::vector<double>(column.cells.size(), NAN)};
    for (std::size_t row = 0; row < column.cells.size(); ++row) {
        if (is_missing(column.cells[row])) continue;
        const auto number = parse_number(column.cells[row], mark);
        if (!number) {
            const char* cause =
                is_number(column.cells[row]) ? " has the wrong decimal mark" : " is not a number";
            throw InputError(describe_cell(table, column, row) + cause);
        }
        if (std::abs(number->value) > largest_value) {
            throw InputError(describe_cell(table, column, row) + " is above the limit of 1e100 in magnitude");
        }
        numbers.values[row] = number->value;
        if (number->decimals > numbers.decimals) {
            numbers.decimals = number->decimals;
            numbers.finest_row = row;
        }
    }
    return numbers;
}

}  // namespace claret::net
