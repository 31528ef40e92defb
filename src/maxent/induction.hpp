#pragma once

#include "maxent/design.hpp"

namespace claret::maxent {

struct Addition {
    std::size_t candidate;
    double parameter;
};

/// The candidate with the greatest gain among those not yet added, and where its parameter starts.
Addition best_candidate(const Design& design, std::span<const double> parameters,
                        const Candidates& candidates, std::span<const std::size_t> added);

}  // namespace claret::maxent
