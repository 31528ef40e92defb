#include "rules/strength.hpp"

#include <algorithm>

namespace claret {

bool is_unlisted(std::uint32_t partition, const Partitions& partitions) {
    bool found = false;
    for (int depth = 0; depth < partitions.signature_depths(); ++depth)
        found |= partition == partitions.first_signature(depth);
    return found;
}

Blocks::Blocks(std::span<const Count> all, const Partitions& partitions, double signature_weight) {
    const std::size_t in_trees =
        std::ranges::lower_bound(all, partitions.first_signature(0), {}, &Count::partition) - all.begin();
    counts = {all.first(in_trees), all.subspan(in_trees)};
    std::array<std::uint64_t, 2> totals{};
    for (const Count& count : counts[0]) totals[0] += strength(count.chains);
    for (const Count& count : counts[1]) {
        // Unlisted signatures mostly differ from one another, and would each have had a partition if learned.
        totals[1] +=
            is_unlisted(count.partition, partitions) ? weakest * count.chains : strength(count.chains);
    }
    const std::array<double, 2> weights{1 - signature_weight, signature_weight};
    for (int block = 0; block < 2; ++block) {
        scales[block] =
            totals[block] == 0
                ? 0
                : static_cast<float>(std::sqrt(weights[block] / static_cast<double>(totals[block])));
    }
}

}  // namespace claret
