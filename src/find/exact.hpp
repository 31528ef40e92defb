#pragma once

#include <map>

#include "claret/progress.hpp"
#include "find/subgraph.hpp"
#include "support/lazy.hpp"

namespace claret::find {

/// Lists occurrences as subgraphs: chain counts refuse most learned patterns, and VF2 verifies the rest.
class ExactSearch {
public:
    ExactSearch(const std::vector<SearchGraph>& learned, const Schema& schema);

    /// Stops once there are more than `limit`.
    Places find(const SearchGraph& scene, std::size_t limit, const Progress& progress) const;

private:
    const std::vector<SearchGraph>& learned_;
    /// A scene's chains are counted once for each group.
    std::map<SharedColumns, std::vector<std::uint32_t>> groups_;
    std::vector<ChainNeeds> needs_;
    std::vector<Lazy<Subgraph>> subgraphs_;
};

}  // namespace claret::find
