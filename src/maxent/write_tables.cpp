#include <fmt/format.h>

#include "claret/error.hpp"
#include "maxent/columns.hpp"
#include "maxent/line_reader.hpp"
#include "support/text.hpp"

namespace claret::maxent {
namespace {

std::string header_line(const std::vector<Column>& columns) {
    std::string line;
    for (const Column& column : columns) {
        if (trimmed(column.name).empty() || column.name.find_first_of("#\t\r\n") != std::string::npos) {
            throw InputError(fmt::format("the name {} is blank or holds a tab, a line break or '#'",
                                         excerpt(column.name)));
        }
        line += (line.empty() ? "" : "\t") + column.name;
    }
    return line + '\n';
}

/// Gives each column's values one event after another.
class RowCursor {
public:
    explicit RowCursor(const std::vector<Column>& columns) : columns_(columns), next_(columns.size()) {}

    std::uint64_t take(std::size_t event, std::size_t index) {
        const Column& column = columns_[index];
        if (next_[index] == column.events.size() || column.events[next_[index]] != event) return 0;
        const std::size_t entry = next_[index]++;
        return column.values.empty() ? 1 : static_cast<std::uint64_t>(column.values[entry]);
    }

private:
    const std::vector<Column>& columns_;
    std::vector<std::size_t> next_;
};

}  // namespace

std::string events_text(const Events& events) {
    check_tables(events, {});
    std::string text = header_line(events.columns);
    RowCursor cursor(events.columns);
    for (std::size_t event = 0; event < events.frequencies.size(); ++event) {
        text += fmt::format_int(events.frequencies[event]).c_str();
        for (std::size_t index = 0; index < events.columns.size(); ++index) {
            text += index == 0 ? '\t' : ' ';
            text += fmt::format_int(cursor.take(event, index)).c_str();
        }
        text += '\n';
    }
    return text;
}

std::string candidates_text(const Candidates& candidates, std::size_t event_count) {
    if (candidates.columns.empty()) return "";
    check_tables({std::vector<std::uint64_t>(event_count, 1), {}}, candidates);
    std::string text = header_line(candidates.columns);
    RowCursor cursor(candidates.columns);
    for (std::size_t event = 0; event < event_count; ++event) {
        for (std::size_t index = 0; index < candidates.columns.size(); ++index) {
            text += cursor.take(event, index) == 0 ? '0' : '1';
        }
        text += '\n';
    }
    return text;
}

}  // namespace claret::maxent
