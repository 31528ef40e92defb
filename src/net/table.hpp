#pragma once

#include <string>
#include <string_view>

#include "claret/net.hpp"

namespace claret::net {

inline bool is_missing(std::string_view cell) {
    return cell.empty() || cell == "NA" || cell == "NaN" || cell == "?";
}

/// The start of a message about a cell: the table, the line or row, the column and the cell's text.
std::string describe_cell(const Table& table, const TableColumn& column, std::size_t row);

/// Throws InputError unless the table has rows, distinct names and columns of equal length.
void check_table(const Table& table, std::size_t header_line = 0);

}  // namespace claret::net
