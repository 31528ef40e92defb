#include "find/exact.hpp"

#include "support/parallel.hpp"

namespace claret::find {
namespace {

/// What one learned pattern may spend on each part of a scene.
constexpr std::int64_t exact_effort_per_part = 50'000;
/// What those that need more share in a scene. Each takes at most half of the rest, and so starves no later
/// one.
constexpr std::int64_t exact_spare_effort = 6'000'000'000;

}  // namespace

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
    std::int64_t spare_effort = exact_spare_effort;
    for (const auto& [columns, members] : groups_) {
        const ChainCounts chains(scene, columns);
        for (const std::uint32_t index : members) {
            ++done;
            if (places.list.size() > limit || !needs_[index].met_by(chains)) continue;
            const std::int64_t share = spare_effort / 2;
            Effort effort(share + exact_effort_per_part * scene.size());
            subgraphs_[index]
                .get(learned_[index], columns, needs_[index])
                .find_in(prepared, chains, index, limit, effort, places);
            spare_effort -= share - std::clamp<std::int64_t>(effort.left(), 0, share);
            report(progress, "patterns sought:", done, learned_.size());
        }
    }
    if (groups_.size() > 1) std::ranges::stable_sort(places.list, {}, &Places::Entry::learned);
    return places;
}

}  // namespace claret::find
