#pragma once

#include <cstdint>
#include <vector>

#include "claret/pattern.hpp"

namespace claret {

/// The parts at the ends of a part's arcs lie at these positions of the graph's edge index.
struct ArcRange {
    std::uint32_t begin, end;
};

inline ArcRange arcs_of(const Graph& graph, std::uint32_t part) {
    const auto [first, last] = boost::out_edges(part, graph);
    return {first->idx, last->idx};
}

inline std::uint32_t arc_target(const Graph& graph, std::uint32_t arc) {
    return boost::target(Graph::edge_descriptor(0, arc), graph);
}

inline std::uint32_t arc_relation(const Graph& graph, std::uint32_t arc) {
    return graph[Graph::edge_descriptor(0, arc)].relation;
}

/// Finds the smallest ring through each arc, in time proportional to the number of arcs.
class RingFinder {
public:
    static constexpr std::uint8_t no_ring = 9;

    /// For each arc, the number of parts in that ring: 1 for a loop, 3 to 8, or no_ring.
    /// The search gives up where the neighbourhood is crowded, as around a hub.
    const std::vector<std::uint8_t>& sizes(const Graph& graph);

private:
    std::uint8_t smallest_ring(const Graph& graph, std::uint32_t source, std::uint32_t arc);

    std::vector<std::uint8_t> sizes_;
    std::vector<std::uint32_t> seen_by_, queue_;
};

}  // namespace claret
