#include "net/evaluate.hpp"

#include <algorithm>
#include <numbers>

#include "net/parallel.hpp"

namespace claret::net {
namespace {

double log_probability(const TreeNode& leaf, const Column& column, double cell) {
    if (const auto* multistate = std::get_if<MultistateLeaf>(&leaf)) {
        return std::log(multistate->probability(static_cast<std::size_t>(cell)));
    }
    const auto& normal = std::get<NormalLeaf>(leaf);
    constexpr double farthest = 1e145;  // beyond this many deviations, sums of costs would overflow
    const double z = std::min(std::abs(cell - normal.mean) / normal.sd, farthest);
    return std::log(column.precision) - std::log(normal.sd) - std::log(2 * std::numbers::pi) / 2 - z * z / 2;
}

}  // namespace

double cell_nats(const Network& network, const Tree& tree, Row row) {
    const double cell = row[tree.column];
    if (std::isnan(cell)) return 0;
    double log_sum = -HUGE_VAL;
    for_each_leaf(network, tree, row, [&](const TreeNode& leaf, double log_weight) {
        const double term = log_weight + log_probability(leaf, network.columns[tree.column], cell);
        log_sum = log_sum == -HUGE_VAL
                      ? term
                      : std::max(log_sum, term) + std::log1p(std::exp(-std::abs(log_sum - term)));
    });
    return -log_sum;
}

void for_each_row(const QueryData& data, const Progress& progress, std::string_view stage,
                  const std::function<void(std::size_t, Row)>& work) {
    constexpr std::size_t rows_per_task = 128, rows_per_report = 128 * rows_per_task;
    const std::size_t rows = data.values.front().size();
    for (std::size_t start = 0; start < rows; start += rows_per_report) {
        report(progress, stage, start, rows);
        const std::size_t end = std::min(rows, start + rows_per_report);
        for_each_index((end - start + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
            std::vector<double> row(data.values.size());
            const std::size_t first = start + task * rows_per_task;
            for (std::size_t index = first; index < std::min(end, first + rows_per_task); ++index) {
                for (std::size_t column = 0; column < row.size(); ++column)
                    row[column] = data.values[column][index];
                work(index, row);
            }
        });
    }
}

}  // namespace claret::net
