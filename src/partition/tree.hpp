#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partition/chains.hpp"

namespace claret {

/// A node of a tree, which is a partition, and the way in which its chains go on to the nodes below it.
struct Node {
    enum Kind : std::uint8_t { leaf, extension, at_most, equal };

    double value = 0;
    /// Chains that pass the test go to this node and the others to the next one. An extension has only this
    /// one.
    std::uint32_t child = 0;
    std::uint16_t column = 0;
    Scope scope = part_scope;
    Kind kind = leaf;

    /// A missing value fails.
    bool passes(double found) const { return (found == value) | ((found < value) & (kind == at_most)); }
};

/// The root comes first, and each node before its children.
using Tree = std::vector<Node>;

struct GrowthOptions {
    int longest_chain = 3;
    std::size_t fewest_chains = 16;
    int most_splits = 12;
};

/// Grows one random tree on the examples' chains. It never looks at classes: splits chosen by them classify
/// no better, and would make held-out patterns look easier than new ones are.
Tree grow_tree(std::span<const Chains> examples, const Columns& columns, const GrowthOptions& options,
               std::uint64_t seed, std::uint64_t number);

}  // namespace claret
