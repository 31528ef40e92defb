#pragma once

#include <boost/graph/adjacency_list.hpp>
#include <memory>

#include "find/chain_counts.hpp"

namespace claret::find {

/// Which parts are joined at all, with each edge's link from its lower vertex to its higher one. Boost's VF2
/// pairs parallel edges greedily, so direction, loops and parallel relations are left to the predicates.
using Skeleton =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, const Link*>;

}  // namespace claret::find

/// Spares VF2 its bookkeeping for parallel edges.
template <>
struct boost::is_multigraph<claret::find::Skeleton> : boost::mpl::false_ {};

namespace claret::find {

/// A scene, and what the searches for all learned patterns in it share.
struct ExactScene {
    struct Region {
        std::vector<std::uint32_t> parts;
        std::unique_ptr<Skeleton> skeleton;
    };

    explicit ExactScene(const SearchGraph& scene);
    /// Made on first use. A trunk without loose ends cannot lie on the scene's twigs, so VF2 is spared them.
    const Region& region(bool with_twigs);

    const SearchGraph& graph;
    std::vector<std::uint32_t> parts;  ///< All of them.
    std::vector<char> used;            ///< All false between searches.
    std::vector<std::uint32_t> rows;   ///< For each mapping found: its sorted parts, and then itself.

private:
    std::array<Region, 2> regions_;
};

/// A learned pattern, prepared for VF2. Its twigs, the trees that hang on the rest, multiply the mappings and
/// close no ring, so VF2 places the trunk and the twigs are then read off the scene's links.
class Subgraph {
public:
    Subgraph(const SearchGraph& learned, const SharedColumns& columns, const ChainNeeds& needs);

    /// Adds one place for each set of parts, and stops once there are more than `limit` in all.
    void find_in(ExactScene& scene, const ChainCounts& chains, std::uint32_t index, std::size_t limit,
                 Places& places) const;

private:
    class Verifier;

    /// One learned part. Other steps are named by their position, and come earlier.
    struct Step {
        std::uint32_t part;
        std::uint32_t parent = no_part;  ///< A neighbour, unless the part starts a component.
        const Link *from_parent = nullptr, *loop = nullptr;
        /// A symmetry swaps the two, so it is enough to try this part at higher indices than that one.
        std::uint32_t above = no_part;
        std::uint32_t siblings_above = 0;  ///< How many twigs of the same parent must so lie above this one.
    };

    void choose_order(const SharedColumns& columns);
    void break_symmetries(const SharedColumns& columns);

    const SearchGraph& learned_;
    const ChainNeeds& needs_;
    std::vector<Step> steps_;         ///< The trunk, and then the twigs.
    std::vector<std::size_t> trunk_;  ///< 0, 1, 2 and so on, as VF2 wants its order.
    std::unique_ptr<Skeleton> skeleton_;
    bool trunk_has_ends_ = false;
};

}  // namespace claret::find
