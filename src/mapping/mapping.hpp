#pragma once

#include <vector>

#include "claret/results.hpp"
#include "matching/pair_matcher.hpp"
#include "partition/chains.hpp"

namespace claret {

/// What mapping needs of a pattern beyond its footprint.
struct Outline {
    Placement placement;
    std::vector<std::uint64_t> part_labels, arc_labels;

    /// `chains` were measured from `pattern`.
    void draw(const Pattern& pattern, const Chains& chains, const Schema& schema);
};

/// One side of a mapping.
struct MappedPattern {
    const Pattern& pattern;
    const Footprint& footprint;
    const Outline& outline;
};

/// The one-to-one mapping between two patterns, sorted by learned part. `matcher` has just matched them.
std::vector<PartPair> map_parts(const MappedPattern& learned, const MappedPattern& unknown,
                                const PairMatcher& matcher, const Schema& schema);

}  // namespace claret
