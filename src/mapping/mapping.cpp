#include "mapping/mapping.hpp"

#include "partition/signatures.hpp"

namespace claret {

void Outline::draw(const Pattern& pattern, const Chains& chains, const Schema& schema) {
    thread_local Signatures signatures;
    signatures.start(pattern.graph(), chains, schema);
    placement = chains.placement();
    part_labels.assign(signatures.of_parts().begin(), signatures.of_parts().end());
    arc_labels.assign(signatures.arc_labels().begin(), signatures.arc_labels().end());
}

std::vector<PartPair> map_parts(const MappedPattern& learned, const MappedPattern& unknown,
                                const PairMatcher& matcher, const Schema& /*schema*/) {
    std::vector<PartPair> pairs;
    std::vector<bool> taken(unknown.pattern.part_count());
    for (std::uint32_t row = 0; row < learned.pattern.part_count(); ++row) {
        for (std::uint32_t column = 0; column < taken.size(); ++column) {
            if (taken[column] || !matcher.matching().maps(row, column)) continue;
            taken[column] = true;
            pairs.push_back({row, column, true});
            break;
        }
    }
    return pairs;
}

}  // namespace claret
