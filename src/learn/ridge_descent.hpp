#pragma once

#include "claret/progress.hpp"
#include "rules/labels.hpp"
#include "rules/weight_table.hpp"

namespace claret {

struct RidgeProblem {
    const TableLayout& layout;
    std::vector<RowsRead> rows;
    std::span<const std::uint32_t> pattern_labels;
    const Labels& labels;
    double ridge;
};

/// The regression of fit_ridge() by L-BFGS on the weights themselves, starting from `table` and left there.
/// Time and memory grow linearly with the number of patterns.
void descend_ridge(const RidgeProblem& problem, std::span<float> table, int iterations,
                   const Progress& progress);

}  // namespace claret
