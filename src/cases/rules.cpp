#include "cases/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "claret/error.hpp"
#include "support/text.hpp"

namespace claret::cases {
namespace {

/// The habit of another format that most likely spoilt a line.
std::string_view foreign_habit(std::string_view line) {
    const bool indented = line.find_first_of(" \t") == 0;
    line = trimmed(line);
    if (line.contains('\0')) return "this is not plain text: save the file as CSV in UTF-8";
    if (indented && line.find_first_of("#!") == 0) return "# and ! count only as the first byte of a line";
    if (line.contains(';'))
        return "the line has semicolons: separate fields with commas, and write decimals with a point";
    if (line.contains('\t')) return "the line has tabs: separate fields with commas";
    if (line.contains('"'))
        return "the line has quotes: this format has no quoting, and writes decimals with a point";
    if (line.find(',') > line.find_last_not_of(", "))
        return "if the line is a title or note, start it with #";
    return {};
}

void check_case(const Case& item, std::size_t events, const Place& place) {
    if (item.hypotheses.empty()) place.fail("the case has no hypothesis");
    check_names(item.hypotheses, "hypothesis", place);
    if (!std::isfinite(item.weight) || item.weight < 0) {
        place.fail(fmt::format("the weight {} is negative or not finite", item.weight));
    }
    if (item.cells.size() != events) {
        place.fail(fmt::format("the case has {} cells for {} events", item.cells.size(), events));
    }
    if (item.cells.is_plain()) return;
    for (std::size_t event = 0; event < item.cells.size(); ++event) {
        const Cell& cell = item.cells[event];
        if (is_share(cell.confidence) && is_share(cell.relevance)) continue;
        place.fail(fmt::format("the cell {}/{} is outside [0, 1]", cell.confidence, cell.relevance));
    }
}

void check_options(const Options& options) {
    if (!is_share(2 * options.cap))
        throw UsageError(fmt::format("the cap (-c) {} is outside [0, 0.5]", options.cap));
    if (!is_share(options.boundary)) {
        throw UsageError(fmt::format("the boundary (-b) {} is outside [0, 1]", options.boundary));
    }
}

}  // namespace

void Place::fail(std::string_view cause) const {
    const std::string_view habit = text.empty() ? "" : foreign_habit(text);
    const std::string where = line == 0 ? std::string(source) : fmt::format("{}:{}", source, line);
    throw InputError(fmt::format("{}: {}{}{}", where, cause, habit.empty() ? "" : "; ", habit));
}

void check_names(std::span<const std::string> names, std::string_view kind, const Place& place) {
    std::unordered_set<std::string_view> seen;
    for (const std::string& name : names) {
        if (name.empty()) {
            place.fail(fmt::format("an empty {} name{}", kind,
                                   place.text.empty() ? "" : " in " + excerpt(trimmed(place.text))));
        }
        if (names.size() > 1 && !seen.insert(name).second) {
            place.fail(fmt::format("the {} {} stands twice", kind, excerpt(name)));
        }
    }
}

void check_table(const Table& table) {
    if (table.cases.empty()) Place{table.source}.fail("the table has no cases");
    check_names(table.events, "event", {table.source});
    for (std::size_t i = 0; i < table.cases.size(); ++i) {
        check_case(table.cases[i], table.events.size(), place_of(table.source, table.cases, i));
    }
}

std::vector<Finding> in_table_order(std::vector<Finding> findings) {
    std::ranges::sort(findings, {}, &Finding::event);
    return findings;
}

std::vector<Finding> findings_of(const Table& table, const Evidence& evidence, const Options& options) {
    check_options(options);
    std::unordered_map<std::string_view, std::size_t> columns;
    for (const std::string& event : table.events) columns.emplace(event, columns.size());

    const bool boosted = options.boost != Boost::none;
    std::vector<bool> observed(table.events.size());
    std::vector<Finding> findings;
    for (const Observation& observation : evidence.observations) {
        const Place place = place_of(evidence.source, evidence.observations, findings.size());
        const auto column = columns.find(observation.event);
        if (column == columns.end()) {
            place.fail(fmt::format("unknown event {}: {} has no such name", excerpt(observation.event),
                                   table.source));
        }
        if (!is_share(observation.confidence)) {
            place.fail(fmt::format("the confidence {} is outside [0, 1]", observation.confidence));
        }
        if (boosted && observed[column->second]) {
            place.fail(fmt::format("the event {} stands twice, which boosting does not allow",
                                   excerpt(observation.event)));
        }
        observed[column->second] = true;
        const double capped = std::abs(std::clamp(observation.confidence, options.cap, 1 - options.cap));
        findings.push_back({column->second, observation.confidence, capped});
    }
    return findings;
}

}  // namespace claret::cases
