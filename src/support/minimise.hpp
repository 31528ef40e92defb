#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

namespace claret {

/// Returns the value at `point` and writes the gradient there. It may throw to stop the search.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct Iterate {
    std::vector<double> point;
    std::vector<double> gradient;
};

/// The latest iterates of a search, oldest first. The differences of neighbours are its L-BFGS pairs.
using Trail = std::deque<Iterate>;

struct MinimiseOptions {
    int max_iterations = 1000;
    /// Stop when the gradient's norm falls below this times max(1, the point's norm).
    double gradient_tolerance = 1e-6;
    /// How many past steps approximate the curvature.
    int history = 10;
    /// Called after each iteration. Return false to stop.
    std::function<bool(int iteration, double value, std::span<const double> point)> keep_going;
    /// Kept up to date, if given. If it is not empty, `point` must be its last point: the search then takes
    /// exactly the steps that the search which left the trail would have taken next.
    Trail* trail = nullptr;
};

struct Minimum {
    double value = 0;
    int iterations = 0;
};

/// L-BFGS from `point`, which is left at the best place found.
Minimum minimise(const Objective& objective, std::span<double> point, const MinimiseOptions& options = {});

}  // namespace claret
