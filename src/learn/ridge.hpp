#pragma once

#include <Eigen/Core>

#include "learn/copies.hpp"
#include "rules/calibration.hpp"
#include "rules/strength.hpp"

namespace claret {

/// For each pair of patterns, the sum of min(s_i, s_i') over the partitions from `first` to `end`.
Eigen::MatrixXf shared_strengths(const CountRows& rows, const Partitions& partitions, std::uint32_t first,
                                 std::uint32_t end);

/// Scales shared strengths so that each pattern's similarity to itself is 1, or 0 if it has no strength at
/// all.
Eigen::MatrixXf normalised(Eigen::MatrixXf shared);

struct RidgeFit {
    std::vector<float> weights;  ///< w(L, C), pattern by pattern.
    HeldOutScores held_out;
};

/// Ridge regression from the kernel, whose rows are the groups' members, to each class's indicator. The last
/// `most_held_out` groups are also scored as if each had been left out, except those with a class of their
/// own, which nothing could have predicted.
RidgeFit fit_ridge(Eigen::MatrixXf kernel, double ridge, const Groups& group_labels, const Labels& labels,
                   std::size_t most_held_out);

}  // namespace claret
