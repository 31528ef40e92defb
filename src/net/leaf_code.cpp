#include "net/leaf_code.hpp"

namespace claret::net {
namespace {

FittedLeaf fit_multistate(const Column& column, std::span<const Case> cases) {
    const std::size_t levels = column.levels.size();
    MultistateLeaf leaf{std::vector<double>(levels)};
    for (const Case& row : cases) leaf.counts[static_cast<std::size_t>(row.value)] += row.weight;
    double total = log_gamma(leaf.weight() + levels) + multistate_overhead(levels), data = 0;
    for (std::size_t level = 0; level < levels; ++level) {
        if (leaf.counts[level] == 0) continue;
        total -= log_gamma(leaf.counts[level] + 1);
        data -= leaf.counts[level] * std::log(leaf.probability(level));
    }
    return {std::move(leaf), total, data};
}

FittedLeaf fit_normal(const Column& column, std::span<const Case> cases) {
    const double origin = cases.front().value;  // keeps the mean of equal values exact
    double weight = 0, sum = 0, squares = 0;
    for (const Case& row : cases) {
        weight += row.weight;
        sum += row.weight * (row.value - origin);
    }
    const double mean = origin + sum / weight;
    for (const Case& row : cases) squares += row.weight * (row.value - mean) * (row.value - mean);
    const NormalCode::Length length = NormalCode(column).length(weight, squares);
    return {NormalLeaf{weight, mean, std::sqrt(length.variance)}, length.model + length.data, length.data};
}

}  // namespace

FittedLeaf fit_leaf(const Column& column, std::span<const Case> cases) {
    return column.is_continuous() ? fit_normal(column, cases) : fit_multistate(column, cases);
}

}  // namespace claret::net
