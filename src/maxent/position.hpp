#pragma once

#include "claret/maxent.hpp"
#include "maxent/sample.hpp"
#include "support/minimise.hpp"

namespace claret::maxent {

/// The number of pairs that L-BFGS keeps.
inline constexpr int stored_pairs = 10;

/// All that the rest of a run depends on, besides its tables and options. It does not say whether the fit
/// has ended: that follows from the tolerances, which may change on resuming.
struct Position {
    std::string events_digest;
    std::string candidates_digest;
    /// One for each active feature.
    std::vector<double> parameters;
    std::vector<std::size_t> added;
    std::vector<std::string> added_names;
    std::int64_t iterations = 0;
    std::int64_t fit_iterations = 0;
    /// How far the last iteration lowered kl.
    double last_fall = 0;
    Trail trail;
    Chain chain;
};

}  // namespace claret::maxent
