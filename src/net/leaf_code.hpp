#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "claret/net.hpp"

namespace claret::net {

/// A row as a tree sees it: the value or level index in the tree's own column, and the row's weight.
struct Case {
    double value;
    double weight;
};

struct FittedLeaf {
    TreeNode leaf;
    double total_nats = 0;
    double data_nats = 0;
};

FittedLeaf fit_leaf(const Column& column, std::span<const Case> cases);

/// std::lgamma writes a global, so threads cannot share it.
inline double log_gamma(double x) {
    int sign = 0;
    return lgamma_r(x, &sign);
}

/// The part of a multistate leaf's length that depends only on the number of levels.
inline double multistate_overhead(double levels) {
    return (levels - 1) / 2 * std::log(std::numbers::pi * std::numbers::e / 6) - log_gamma(levels);
}

/// Lengths of normal leaves in one column, from a leaf's weight and its sum of squared deviations.
class NormalCode {
public:
    struct Length {
        double variance;
        double per_row;  ///< The cost of a row at the mean.
        double model;
        double data;
    };

    explicit NormalCode(const Column& column)
        : range_(column.max - column.min + column.precision),
          least_variance_(column.precision * column.precision / 4),
          log_sd_width_(std::log(2 * range_ / column.precision)),
          row_overhead_(std::log(2 * std::numbers::pi) / 2 - std::log(column.precision)) {}

    Length length(double weight, double squares) const {
        const double variance = std::max(squares / std::max(weight - 1, 1.0), least_variance_);
        const double log_variance = std::log(variance);
        const double mean_spread = weight * range_ * range_ / 12;
        const double sd_cells = 1 + weight * log_sd_width_ * log_sd_width_ / 6;
        // The variance is divided out after the logarithm, because range² / variance can overflow.
        const double model = (std::log((variance + mean_spread) * sd_cells) - log_variance) / 2 + 1;
        const double per_row = log_variance / 2 + row_overhead_;
        return {variance, per_row, model, weight * per_row + squares / (2 * variance)};
    }

    /// Length::per_row at the least variance: ½ ln(π/2).
    static constexpr double least_per_row = 0.2257913526447274;

private:
    double range_;
    double least_variance_;
    double log_sd_width_;
    double row_overhead_;
};

}  // namespace claret::net
