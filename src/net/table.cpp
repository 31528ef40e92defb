#include "net/table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_set>

#include "claret/error.hpp"
#include "support/input.hpp"
#include "support/text.hpp"

namespace claret::net {

Cells::Cells(std::span<const std::string> texts) {
    for (const auto& text : texts) push_back(text);
}

Cells::Cells(std::span<const double> numbers) {
    for (const double number : numbers) {
        if (std::isinf(number)) throw InputError(fmt::format("row {}: the number is infinite", size() + 1));
        push_back(std::isnan(number) ? "" : fmt::to_string(number));
    }
}

void Cells::push_back(std::string_view cell) {
    if (bytes_.size() + cell.size() > max_text_bytes) {
        throw InputError(fmt::format("a column holds more than the limit of {} MiB", max_text_bytes >> 20U));
    }
    bytes_ += cell;
    starts_.push_back(bytes_.size());
}

std::string describe_cell(const Table& table, const TableColumn& column, std::size_t row) {
    const bool has_line = row < table.lines.size();
    return fmt::format("{}: {} {}, column {}: {}", table.source, has_line ? "line" : "row",
                       has_line ? table.lines[row] : row + 1, excerpt(column.name),
                       excerpt(column.cells[row]));
}

void check_table(const Table& table, std::size_t header_line) {
    const std::string line = header_line > 0 ? fmt::format("line {}: ", header_line) : "";
    std::unordered_set<std::string_view> names;
    for (const auto& [name, cells] : table.columns) {
        const auto refuse = [&, number = names.size() + 1](std::string_view cause) {
            throw InputError(fmt::format("{}: {}column {} {}", table.source, line, number, cause));
        };
        if (name.empty()) refuse("has no name");
        if (utf8_prefix_length(name) < name.size()) refuse("has a name that is not UTF-8");
        if (!names.insert(name).second) refuse("repeats the name " + excerpt(name));
        if (cells.size() != table.rows()) {
            refuse(fmt::format("has {} cells, but the first has {}", cells.size(), table.rows()));
        }
    }
    if (table.rows() == 0) throw InputError(table.source + ": the table has no data rows");
}

}  // namespace claret::net
