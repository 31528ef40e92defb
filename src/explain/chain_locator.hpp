#pragma once

#include <vector>

#include "model/model_parts.hpp"

namespace claret {

/// The parts along a chain, from its target back to its source.
using Path = std::vector<std::uint32_t>;

/// Lists the chains of one pattern that a partition holds, where the tracer only counts them.
class ChainLocator {
public:
    ChainLocator(const ModelParts& model, const Pattern& pattern);

    std::vector<Path> paths_in(std::uint32_t partition) const;

private:
    std::vector<std::uint32_t> chains_in_node(std::uint32_t node) const;

    const Partitions& partitions_;
    Chains chains_;
    /// The partition of each part's signature, depth after depth.
    std::vector<std::uint32_t> signature_partitions_;
};

}  // namespace claret
