#include <fmt/format.h>

#include "claret/error.hpp"
#include "net/csv.hpp"
#include "net/layout.hpp"
#include "net/table.hpp"
#include "support/input.hpp"

namespace claret::net {
namespace {

void add_row(Table& table, const Record& record) {
    if (record.fields.size() != table.columns.size()) {
        throw InputError(fmt::format("{}: line {}: the row has {} cell{}, but the header has {}",
                                     table.source, record.line, record.fields.size(),
                                     record.fields.size() == 1 ? "" : "s", table.columns.size()));
    }
    for (std::size_t i = 0; i < record.fields.size(); ++i) table.columns[i].cells.push_back(record.fields[i]);
    table.lines.push_back(record.line);
}

// What a separator at the end of every line leaves.
bool is_padding(const TableColumn& column) {
    if (!column.name.empty()) return false;
    for (std::size_t row = 0; row < column.cells.size(); ++row) {
        if (!column.cells[row].empty()) return false;
    }
    return true;
}

}  // namespace

Table parse_table(std::string_view text, const std::string& source, const CsvFormat& format) {
    const Layout layout = find_layout(text, format.separator);
    Table table{{}, source, {layout.separator, format.decimal_mark}};
    bool has_title = false;
    std::size_t blank_rows = 0;
    const std::string problem = for_each_record(text, layout.separator, [&](const Record& record) {
        // In a table of one column, "" is the only way to write an empty cell.
        if (is_blank(record) && (table.columns.size() != 1 || record.fields.size() != 1)) {
            blank_rows += !table.columns.empty();
        } else if (record.line < layout.header_line) {
            has_title = true;
        } else if (table.columns.empty()) {
            for (const auto& name : record.fields) table.columns.push_back({name, {}});
        } else {
            add_row(table, record);
        }
        return true;
    });
    if (!problem.empty()) throw InputError(fmt::format("{}: {}", source, problem));
    if (table.columns.empty()) throw InputError(source + ": the file is empty");
    while (is_padding(table.columns.back())) table.columns.pop_back();
    if (has_title) table.notes.push_back(fmt::format("skipped a title above line {}", layout.header_line));
    if (blank_rows > 0) table.notes.push_back(fmt::format("rows of bare separators skipped: {}", blank_rows));
    check_table(table, layout.header_line);
    return table;
}

Table read_table(const std::filesystem::path& path, const CsvFormat& format) {
    return parse_table(read_text(path), display_name(path), format);
}

}  // namespace claret::net
