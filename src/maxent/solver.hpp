#pragma once

#include "maxent/position.hpp"

namespace claret::maxent {

enum class Ending { converged, iteration_limit, stuck };

/// Runs the current fit from `position` to its end. `after_iteration` sees a position that can be resumed.
Ending solve(const Design& design, Model& model, const Options& options, Position& position,
             const std::function<void()>& after_iteration);

}  // namespace claret::maxent
