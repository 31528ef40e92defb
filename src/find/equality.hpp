#pragma once

#include "find/effort.hpp"
#include "find/search_graph.hpp"

namespace claret::find {

/// Whether the scene's row has every value that the learned one has.
inline bool values_equal(Row learned, Row scene) {
    for (std::size_t column = 0; column < learned.size(); ++column) {
        if (learned[column] != scene[column] && !std::isnan(learned[column])) return false;
    }
    return true;
}

/// Whether each learned arc can have an equal arc of the scene to itself. False once the effort is spent.
bool parallel_arcs_fit(const SearchGraph& learned, const Link& needed, const SearchGraph& scene,
                       const Link& held, Effort& effort);

inline bool arcs_fit(const SearchGraph& learned, const Link& needed, const SearchGraph& scene,
                     const Link& held, Effort& effort) {
    if (needed.arc_count == 0 || needed.arc_count > held.arc_count) return needed.arc_count == 0;
    if (held.arc_count > 1) return parallel_arcs_fit(learned, needed, scene, held, effort);
    effort.spend(5 + learned.relation(learned.arcs(needed)[0]).size());
    return values_equal(learned.relation(learned.arcs(needed)[0]), scene.relation(scene.arcs(held)[0]));
}

/// In both directions. A null link is one without arcs.
inline bool link_fits(const SearchGraph& learned, const Link* needed, const SearchGraph& scene,
                      const Link* held, Effort& effort) {
    return needed == nullptr ||
           (held != nullptr && arcs_fit(learned, *needed, scene, *held, effort) &&
            arcs_fit(learned, learned.reverse(*needed), scene, scene.reverse(*held), effort));
}

}  // namespace claret::find
