#include "find/exact.hpp"

#include "support/parallel.hpp"

namespace claret::find {

ExactSearch::ExactSearch(const std::vector<SearchGraph>& learned, const Schema& schema)
    : learned_(learned), needs_(learned.size()), subgraphs_(learned.size()) {
    for (std::uint32_t index = 0; index < learned.size(); ++index) {
        if (learned[index].size() > 0) groups_[SharedColumns(learned[index], schema)].push_back(index);
    }
    parallel_each(learned.size(), [&](std::size_t index) {
        needs_[index] = ChainNeeds(ChainCounts(learned[index], SharedColumns(learned[index], schema)));
    });
}

Places ExactSearch::find(const SearchGraph& scene, std::size_t limit, const Progress& progress) const {
    Places places;
    ExactScene prepared(scene);
    std::size_t done = 0;
    for (const auto& [columns, members] : groups_) {
        const ChainCounts chains(scene, columns);
        for (const std::uint32_t index : members) {
            ++done;
            if (places.list.size() > limit || !needs_[index].met_by(chains)) continue;
            subgraphs_[index]
                .get(learned_[index], columns, needs_[index])
                .find_in(prepared, chains, index, limit, places);
            report(progress, "patterns sought:", done, learned_.size());
        }
    }
    if (groups_.size() > 1) std::ranges::stable_sort(places.list, {}, &Places::Entry::learned);
    return places;
}

}  // namespace claret::find
