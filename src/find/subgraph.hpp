#pragma once

#include <boost/graph/adjacency_list.hpp>
#include <optional>

#include "find/chain_counts.hpp"

namespace claret::find {

/// Which parts are joined at all. Boost's VF2 pairs parallel edges greedily, so direction, loops and parallel
/// relations are left to the predicates.
using Skeleton = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;

/// A scene, with the skeleton that all learned patterns share if it is small.
struct ExactScene {
    const Outline& outline;
    std::optional<Skeleton> whole{};
};

/// A learned pattern, prepared for VF2.
class Subgraph {
public:
    Subgraph(const Outline& learned, const SharedColumns& columns);

    /// Adds one place for each set of parts, and stops once there are more than `limit` in all.
    void find_in(ExactScene& scene, const ChainCounts& chains, const ChainNeeds& needs, std::uint32_t index,
                 std::size_t limit, Places& places) const;

private:
    class Verifier;

    void choose_order(const SharedColumns& columns);
    void pair_twins();

    const Outline& learned_;
    Skeleton skeleton_;
    /// VF2 places the parts in this order, each next to its parent unless it starts a component.
    std::vector<std::size_t> order_;
    std::vector<std::uint32_t> parents_;
    /// An earlier part that can change places with this one. Only one of the two ways is tried.
    std::vector<std::uint32_t> twins_;
};

}  // namespace claret::find
