#pragma once

#include <functional>
#include <span>

namespace claret {

/// Returns the value at `point` and writes the gradient there. It may throw to stop the search.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct MinimiseOptions {
    int max_iterations = 1000;
    /// Stop when the gradient's norm falls below this times max(1, the point's norm).
    double gradient_tolerance = 1e-6;
    /// How many past steps approximate the curvature.
    int history = 10;
    /// Called after each iteration. Return false to stop.
    std::function<bool(int iteration, double value, std::span<const double> point)> keep_going;
};

struct Minimum {
    double value = 0;
    int iterations = 0;
};

/// L-BFGS from `point`, which is left at the best place found.
Minimum minimise(const Objective& objective, std::span<double> point, const MinimiseOptions& options = {});

}  // namespace claret
