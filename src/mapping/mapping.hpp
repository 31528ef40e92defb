#pragma once

#include <vector>

#include "claret/results.hpp"
#include "mapping/outline.hpp"
#include "matching/pair_matcher.hpp"

namespace claret {

/// One side of a mapping.
struct MappedPattern {
    const Footprint& footprint;
    const Outline& outline;
};

/// The one-to-one mapping between two patterns, sorted by learned part. `matcher` has just matched them.
std::vector<PartPair> map_parts(const MappedPattern& learned, const MappedPattern& unknown,
                                const PairMatcher& matcher, const Schema& schema);

}  // namespace claret
