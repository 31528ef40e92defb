#pragma once

// The definition of a tree's cost, followed literally: every candidate is costed from scratch.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "claret/net.hpp"

namespace claret::test {

class ReferenceTree {
public:
    /// `values` holds each column's numbers or level indices, with NaN for a missing cell.
    ReferenceTree(const std::vector<net::Column>& columns, const std::vector<std::vector<double>>& values,
                  std::size_t target, std::set<std::size_t> earlier)
        : columns_(columns), values_(values), target_(target), earlier_(std::move(earlier)) {}

    double cost() {
        Rows rows;
        for (std::size_t row = 0; row < values_[target_].size(); ++row) {
            if (!std::isnan(values_[target_][row])) rows.push_back({row, 1});
        }
        return grow(rows, 0);
    }

    /// Column and value of each split taken, depth first.
    std::vector<std::pair<std::size_t, double>> splits;
    int probes_taken = 0;

private:
    struct Row {
        std::size_t index;
        double weight;
    };
    using Rows = std::vector<Row>;
    struct Cut {
        std::size_t column;
        double value, share, head;
        std::array<Rows, 2> sides;
    };

    double leaf(const Rows& rows) const {
        const net::Column& column = columns_[target_];
        const double* own = values_[target_].data();
        double n = 0, sum = 0, squares = 0;
        for (const auto [index, weight] : rows) {
            n += weight;
            sum += weight * own[index];
        }
        if (!column.is_continuous()) {
            const double levels = column.levels.size();
            std::vector<double> counts(column.levels.size());
            for (const auto [index, weight] : rows) counts[static_cast<int>(own[index])] += weight;
            double total = std::lgamma(n + levels) - std::lgamma(levels) +
                           (levels - 1) / 2 * std::log(std::numbers::pi * std::numbers::e / 6);
            for (const double count : counts) total -= std::lgamma(count + 1);
            return std::log(2) + total;
        }
        for (const auto [index, weight] : rows) squares += weight * std::pow(own[index] - sum / n, 2);
        const double step = column.precision, range = column.max - column.min + step;
        const double variance = std::max(squares / std::max(n - 1, 1.0), step * step / 4);
        return std::log(2) + std::log(1 + n * range * range / (12 * variance)) / 2 +
               std::log(1 + n * std::pow(std::log(2 * range / step), 2) / 6) / 2 + 1 +
               n * (std::log(2 * std::numbers::pi * variance) / 2 - std::log(step)) +
               squares / (2 * variance);
    }

    std::vector<double> tested_values(const Rows& rows, std::size_t column) const {
        std::set<double> present;
        for (const Row& row : rows) {
            if (!std::isnan(values_[column][row.index])) present.insert(values_[column][row.index]);
        }
        std::vector<double> tested(present.begin(), present.end());
        if (columns_[column].is_continuous() && !tested.empty()) {
            for (std::size_t i = 1; i < tested.size(); ++i) tested[i - 1] = (tested[i - 1] + tested[i]) / 2;
            tested.pop_back();
        } else if (tested.size() == 2) {
            tested.pop_back();
        }
        return tested;
    }

    std::vector<Cut> cuts_on(const Rows& rows, std::size_t column) const {
        std::vector<Cut> cuts;
        const bool continuous = columns_[column].is_continuous();
        const double* cells = values_[column].data();
        for (const double value : tested_values(rows, column)) {
            Cut cut{column, value, 0, 0, {}};
            Rows missing;
            double yes_weight = 0, no_weight = 0;
            for (const Row& row : rows) {
                const double cell = cells[row.index];
                const bool yes = continuous ? cell <= value : cell == value;
                (std::isnan(cell) ? missing : cut.sides[yes ? 0 : 1]).push_back(row);
                if (!std::isnan(cell)) (yes ? yes_weight : no_weight) += row.weight;
            }
            if (std::min(yes_weight, no_weight) < 5 - 1e-9) continue;
            cut.share = yes_weight / (yes_weight + no_weight);
            for (const auto [index, weight] : missing) {
                cut.sides[0].push_back({index, weight * cut.share});
                cut.sides[1].push_back({index, weight * (1 - cut.share)});
            }
            cuts.push_back(std::move(cut));
        }
        for (Cut& cut : cuts) cut.head = std::log(2) + std::log(earlier_.size()) + std::log(cuts.size());
        return cuts;
    }

    std::vector<Cut> all_cuts(const Rows& rows) const {
        std::vector<Cut> cuts;
        for (const std::size_t column : earlier_) {
            for (Cut& cut : cuts_on(rows, column)) cuts.push_back(std::move(cut));
        }
        return cuts;
    }

    // The first within 1e-6 of the minimum, and its cost.
    template <class Cost>
    static std::pair<const Cut*, double> best(const std::vector<Cut>& cuts, const Cost& cost) {
        std::vector<double> costs(cuts.size());
        std::transform(cuts.begin(), cuts.end(), costs.begin(), cost);
        if (cuts.empty()) return {nullptr, HUGE_VAL};
        const double least = *std::min_element(costs.begin(), costs.end());
        std::size_t first = 0;
        while (costs[first] > least + 1e-6) ++first;
        return {&cuts[first], costs[first]};
    }

    double with_leaves(const Cut& cut) const { return cut.head + leaf(cut.sides[0]) + leaf(cut.sides[1]); }

    double one_step(const Rows& rows) const {
        double cost = leaf(rows);
        for (const Cut& cut : all_cuts(rows)) cost = std::min(cost, with_leaves(cut));
        return cost;
    }

    double take(const Cut& cut, int depth) {
        splits.emplace_back(cut.column, cut.value);
        const double yes = grow(cut.sides[0], depth + 1);
        return cut.head + yes + grow(cut.sides[1], depth + 1);
    }

    double grow(const Rows& rows, int depth) {
        const double as_leaf = leaf(rows);
        if (depth == 32) return as_leaf;
        const auto cuts = all_cuts(rows);
        const auto [cut, cost] = best(cuts, [&](const Cut& c) { return with_leaves(c); });
        if (cost < as_leaf - 1e-6) return take(*cut, depth);
        if (depth == 31) return as_leaf;
        std::vector<Cut> probes;
        for (const std::size_t column : earlier_) {
            const auto offers = cuts_on(rows, column);
            const Cut* probe = best(offers, [](const Cut& c) { return std::abs(c.share - 0.5); }).first;
            if (probe != nullptr) probes.push_back(*probe);
        }
        const auto [probe, value] =
            best(probes, [&](const Cut& c) { return c.head + one_step(c.sides[0]) + one_step(c.sides[1]); });
        if (value >= as_leaf - 1e-6) return as_leaf;
        ++probes_taken;
        return take(*probe, depth);
    }

    const std::vector<net::Column>& columns_;
    const std::vector<std::vector<double>>& values_;
    std::size_t target_;
    std::set<std::size_t> earlier_;
};

}  // namespace claret::test
