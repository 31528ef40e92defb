#pragma once

#include <boost/graph/adjacency_list.hpp>
#include <memory>

#include "find/search_graph.hpp"

namespace claret::find {

/// Which parts are joined at all, with each edge's link from its lower vertex to its higher one. Boost's VF2
/// pairs parallel edges greedily, so direction, loops and parallel relations are left to the predicates.
using Skeleton =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, const Link*>;

}  // namespace claret::find

/// Spares VF2 its bookkeeping for parallel edges.
template <>
struct boost::is_multigraph<claret::find::Skeleton> : boost::mpl::false_ {};

namespace claret::find {

/// Vertex i is `parts[i]`, and `vertex_of` is the inverse, or no_part. Boost's graphs cannot be moved.
template <class VertexOf>
std::unique_ptr<Skeleton> skeleton_of(const SearchGraph& graph, const std::vector<std::uint32_t>& parts,
                                      const VertexOf& vertex_of) {
    auto skeleton = std::make_unique<Skeleton>(parts.size());
    for (std::uint32_t low = 0; low < parts.size(); ++low) {
        if (graph.links(parts[low]).size() > parts.size()) {
            for (std::uint32_t high = low + 1; high < parts.size(); ++high) {
                if (const Link* link = graph.link(parts[low], parts[high]))
                    boost::add_edge(low, high, link, *skeleton);
            }
            continue;
        }
        for (const Link& link : graph.links(parts[low])) {
            const std::uint32_t high = vertex_of(link.to);
            if (high > low && high < parts.size()) boost::add_edge(low, high, &link, *skeleton);
        }
    }
    return skeleton;
}

std::unique_ptr<Skeleton> skeleton_of_sorted(const SearchGraph& graph,
                                             const std::vector<std::uint32_t>& parts);

/// Further twigs stay in the trunk, which only costs time.
inline constexpr std::size_t most_twig_parts = 1'000;

/// The parts that go when those with a single neighbour are cut off, again and again. What stays are the
/// rings, the paths between them, and the middle of each tree.
std::vector<bool> twig_parts(const SearchGraph& graph);

}  // namespace claret::find
