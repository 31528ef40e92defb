#include "net/number_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "claret/error.hpp"
#include "net/numbers.hpp"
#include "net/table.hpp"
#include "support/text.hpp"

namespace claret::net {
namespace {

// The first cell of each kind that bears on the decimal mark.
struct MarkEvidence {
    std::optional<std::size_t> point, comma;  // a number with that mark only
    std::optional<std::size_t> either;        // such as 1,234
};

MarkEvidence mark_evidence(const Cells& cells) {
    MarkEvidence evidence;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const std::string_view cell = cells[row];
        const bool has_comma = cell.contains(',');
        if (!has_comma && (evidence.point || !cell.contains('.'))) continue;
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
                                     describe_cell(table, column, *comma), excerpt(column.cells[*point])));
    }
    if (comma) return ',';
    if (point || !either) return '.';
    const char separator = table.format.separator.value_or(',');
    if (!column.cells[*either].contains(',')) {
        if (separator == ',' || !has_decimal_commas(table)) return '.';
    } else if (separator == ';' || has_decimal_commas(table)) {
        return ',';
    }
    throw InputError(describe_cell(table, column, *either) +
                     " may show decimals or thousands; give --decimal point or --decimal comma");
}

}  // namespace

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
