#pragma once

#include <array>

#include "find/skeleton.hpp"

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

}  // namespace claret::find
