#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "claret/net.hpp"

namespace claret::net {

inline constexpr double largest_value = 1e100;

inline bool is_valid_precision(double precision) {
    return precision >= 1e-100 && precision <= largest_value;
}

struct Number {
    double value = 0;
    int decimals = 0;  ///< Digits after the mark minus the exponent, at least 0.
};

/// A decimal number with '.' or ',' as its `mark`. The other of the two may set off thousands.
std::optional<Number> parse_number(std::string_view text, char mark = '.');

/// Whether the text is a number with one mark or the other.
bool is_number(std::string_view text);

struct NumberColumn {
    std::vector<double> values;  ///< NaN where the cell is missing.
    int decimals = 0;
    std::size_t finest_row = 0;  ///< The first with that many decimals.
};

/// The first known cell that is no number.
std::optional<std::size_t> first_text_row(const Cells& cells);

/// Throws InputError for a cell that is no number or too large, or where the decimal mark is ambiguous.
NumberColumn read_numbers(const Table& table, const TableColumn& column);

}  // namespace claret::net
