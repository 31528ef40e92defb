#include "net/encode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "claret/error.hpp"
#include "net/csv.hpp"
#include "net/number_column.hpp"
#include "net/numbers.hpp"
#include "net/parallel.hpp"
#include "net/table.hpp"
#include "support/text.hpp"

namespace claret::net {
namespace {

void check_option_names(const Table& table, const LearnOptions& options) {
    const auto refuse = [&](std::string_view option, const std::string& name, std::string_view cause) {
        throw UsageError(
            fmt::format("{}: {} names {}, which is {}", table.source, option, excerpt(name), cause));
    };
    const auto require_column = [&](std::string_view option, const std::string& name) {
        if (std::ranges::count(table.columns, name, &TableColumn::name) == 0)
            refuse(option, name, "no column");
    };
    for (const auto& name : options.categorical) require_column("--categorical", name);
    for (const auto& name : options.ignore) require_column("--ignore", name);
    for (const auto& [name, precision] : options.precision) {
        require_column("--precision", name);
        if (std::ranges::contains(options.ignore, name)) refuse("--precision", name, "ignored");
        if (!is_valid_precision(precision))
            refuse("--precision", name, "given a value outside [1e-100, 1e100]");
    }
}

// Stops once there are too many.
std::vector<std::string> distinct_levels(const Cells& cells) {
    std::unordered_set<std::string_view> seen;
    for (std::size_t row = 0; row < cells.size() && seen.size() <= max_levels; ++row) {
        if (!is_missing(cells[row])) seen.insert(cells[row]);
    }
    std::vector<std::string> levels(seen.begin(), seen.end());
    std::ranges::sort(levels);
    return levels;
}

Values level_indices(const Cells& cells, const std::vector<std::string>& levels) {
    std::unordered_map<std::string_view, std::size_t> index;
    for (const auto& level : levels) index.emplace(level, index.size());
    Values values(cells.size(), NAN);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const std::string_view cell = cells[row];
        if (is_missing(cell)) continue;
        auto found = index.find(cell);
        if (found == index.end() && is_guarded_form(cell, cell.substr(1))) found = index.find(cell.substr(1));
        values[row] = found == index.end() ? levels.size() : found->second;
    }
    return values;
}

// Measurements with a slip, a unit or "n/a" among them, which must not quietly turn into labels.
bool is_nearly_numeric(const Cells& cells, const std::vector<std::string>& levels) {
    std::size_t numbers = 0, texts = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!is_missing(cells[row])) ++(is_number(cells[row]) ? numbers : texts);
    }
    const bool second_header = texts == 1 && !is_missing(cells[0]) && !is_number(cells[0]);
    return numbers >= 9 * texts && (second_header || std::ranges::count_if(levels, is_number) > 10);
}

Column categorical_column(const Table& table, const TableColumn& source, const LearnOptions& options) {
    Column column{source.name, distinct_levels(source.cells)};
    const std::string start = fmt::format("{}: column {}", table.source, excerpt(source.name));
    if (options.precision.contains(source.name)) {
        throw UsageError(start + " is categorical, so --precision does not apply");
    }
    const auto text_row = first_text_row(source.cells);
    if (column.levels.size() > max_levels) {
        const std::string subject =
            text_row ? describe_cell(table, source, *text_row) + " is not a number, and the column" : start;
        throw InputError(fmt::format("{} has more than {} levels; correct it or leave it out with --ignore",
                                     subject, max_levels));
    }
    if (text_row && !std::ranges::contains(options.categorical, source.name) &&
        is_nearly_numeric(source.cells, column.levels)) {
        throw InputError(describe_cell(table, source, *text_row) +
                         " is not a number, unlike most of the column; correct it, write NA for a missing "
                         "value, or name the column in --categorical");
    }
    for (const auto& level : column.levels) {
        if (utf8_prefix_length(level) < level.size())
            throw InputError(start + " holds text that is not UTF-8");
    }
    return column;
}

Column continuous_column(const Table& table, const TableColumn& source, const NumberColumn& numbers,
                         const LearnOptions& options) {
    Column column{.name = source.name, .min = HUGE_VAL, .max = -HUGE_VAL};
    for (const double value : numbers.values) {
        column.min = std::fmin(column.min, value);
        column.max = std::fmax(column.max, value);
    }
    const auto given = options.precision.find(source.name);
    column.precision = given != options.precision.end()
                           ? given->second
                           : parse_number(fmt::format("1e-{}", numbers.decimals)).value_or(Number{}).value;
    if (!is_valid_precision(column.precision)) {
        throw InputError(describe_cell(table, source, numbers.finest_row) +
                         " implies a precision below 1e-100; set one with --precision");
    }
    return column;
}

void require_known_cell(const Table& table, const TableColumn& column) {
    for (std::size_t row = 0; row < column.cells.size(); ++row) {
        if (!is_missing(column.cells[row])) return;
    }
    throw InputError(fmt::format("{}: column {} has no known cell; leave it out with --ignore", table.source,
                                 excerpt(column.name)));
}

// Letter case is overlooked where that leaves no doubt.
const TableColumn& column_named(const Table& table, const Network& network, const std::string& name) {
    const auto exact = std::ranges::find(table.columns, name, &TableColumn::name);
    if (exact != table.columns.end()) return *exact;
    const auto is_alike = [&](const auto& column) { return boost::iequals(column.name, name); };
    const bool no_doubt = std::ranges::count_if(table.columns, is_alike) == 1 &&
                          std::ranges::count_if(network.columns, is_alike) == 1;
    for (const TableColumn& column : table.columns) {
        if (is_guarded_form(column.name, name) || (no_doubt && is_alike(column))) return column;
    }
    throw InputError(
        fmt::format("{}: the network's column {} is not in the header", table.source, excerpt(name)));
}

}  // namespace

TrainingData encode_for_learning(const Table& table, const LearnOptions& options) {
    check_table(table);
    check_option_names(table, options);
    std::vector<const TableColumn*> kept;
    for (const TableColumn& column : table.columns) {
        if (!std::ranges::contains(options.ignore, column.name)) kept.push_back(&column);
    }
    if (kept.empty()) throw UsageError(table.source + ": --ignore leaves no columns");
    if (kept.size() > max_columns) {
        throw InputError(
            fmt::format("{}: {} columns are more than the limit of {}; leave some out with --ignore",
                        table.source, kept.size(), max_columns));
    }
    TrainingData data{std::vector<Column>(kept.size()), std::vector<Values>(kept.size())};
    for_each_index(kept.size(), [&](std::size_t i) {
        const TableColumn& source = *kept[i];
        require_known_cell(table, source);
        if (std::ranges::contains(options.categorical, source.name) || first_text_row(source.cells)) {
            data.columns[i] = categorical_column(table, source, options);
            data.values[i] = level_indices(source.cells, data.columns[i].levels);
        } else {
            NumberColumn numbers = read_numbers(table, source);
            data.columns[i] = continuous_column(table, source, numbers, options);
            data.values[i] = std::move(numbers.values);
        }
    });
    return data;
}

QueryData encode_for_network(const Table& table, const Network& network, std::optional<std::size_t> target) {
    check_table(table);
    QueryData data{std::vector<Values>(network.columns.size())};
    for_each_index(network.columns.size(), [&](std::size_t i) {
        const Column& column = network.columns[i];
        if (i == target) {
            data.values[i].assign(table.rows(), NAN);
        } else if (column.is_continuous()) {
            data.values[i] = read_numbers(table, column_named(table, network, column.name)).values;
        } else {
            data.values[i] = level_indices(column_named(table, network, column.name).cells, column.levels);
        }
    });
    for (std::size_t i = 0; i < network.columns.size(); ++i) {
        const std::size_t unseen = network.columns[i].levels.size();
        if (unseen > 0) data.unseen_cells += std::ranges::count(data.values[i], static_cast<double>(unseen));
    }
    return data;
}

}  // namespace claret::net
