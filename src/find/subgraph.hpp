#pragma once

#include "find/chain_counts.hpp"
#include "find/effort.hpp"
#include "find/exact_scene.hpp"

namespace claret::find {

/// A learned pattern, prepared for VF2. Its twigs, the trees that hang on the rest, multiply the mappings and
/// close no ring, so VF2 places the trunk and the twigs are then read off the scene's links. Loose parts,
/// which have no neighbour, come last.
class Subgraph {
public:
    Subgraph(const SearchGraph& learned, const SharedColumns& columns, const ChainNeeds& needs);

    /// Adds one place for each set of parts, and stops once there are more than `limit` in all.
    void find_in(ExactScene& scene, const ChainCounts& chains, std::uint32_t index, std::size_t limit,
                 Effort& effort, Places& places) const;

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
    std::vector<Step> steps_;         ///< The trunk, the twigs and the loose parts.
    std::vector<std::size_t> trunk_;  ///< 0, 1, 2 and so on, as VF2 wants its order.
    std::size_t first_loose_ = 0;
    std::unique_ptr<Skeleton> skeleton_;
    bool trunk_has_ends_ = false;
};

}  // namespace claret::find
