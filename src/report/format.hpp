#pragma once

#include <string>
#include <vector>

namespace claret {

/// `table` is for people; `json` is one object to a line.
enum class Format { table, json, csv };

/// Rows of cells as aligned text. Cells are made safe for a terminal.
std::string aligned_table(const std::vector<std::vector<std::string>>& rows);

/// One line of CSV.
std::string csv_row(const std::vector<std::string>& cells);

/// A JSON array of strings.
std::string json_strings(const std::vector<std::string>& texts);

}  // namespace claret
