#pragma once

#include <cstdint>

#include "claret/pattern.hpp"

// An arc is one direction of a relation, numbered by its position in the edge index of the graph.
namespace claret {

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

}  // namespace claret
