#include "find/equality.hpp"

namespace claret::find {

// A greedy choice can fail where learned arcs have different attributes, so this follows augmenting paths.
bool parallel_arcs_fit(const SearchGraph& learned, const Link& needed, const SearchGraph& scene,
                       const Link& held, Effort& effort) {
    const auto wanted = learned.arcs(needed), offered = scene.arcs(held);
    const auto equal = [&](std::uint32_t i, std::uint32_t j) {
        effort.spend(3 + learned.relation(wanted[i]).size());
        return values_equal(learned.relation(wanted[i]), scene.relation(offered[j]));
    };
    std::vector<std::uint32_t> owners(offered.size(), no_part), seen_by = owners;
    const auto place = [&](this const auto& self, std::uint32_t arc, std::uint32_t round) -> bool {
        effort.spend(30 + 2 * offered.size());
        if (effort.is_spent()) return false;
        for (const bool displace : {false, true}) {
            for (std::uint32_t j = 0; j < offered.size(); ++j) {
                if ((owners[j] != no_part) != displace || seen_by[j] == round || !equal(arc, j)) continue;
                seen_by[j] = round;
                if (displace && !self(owners[j], round)) continue;
                owners[j] = arc;
                return true;
            }
        }
        return false;
    };
    for (std::uint32_t arc = 0; arc < wanted.size(); ++arc) {
        if (!place(arc, arc)) return false;
    }
    return true;
}

}  // namespace claret::find
