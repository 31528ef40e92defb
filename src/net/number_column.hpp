#pragma once

#include <optional>
#include <vector>

#include "claret/net.hpp"

namespace claret::net {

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
