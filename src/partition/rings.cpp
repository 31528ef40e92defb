#include "partition/rings.hpp"

#include <boost/range/iterator_range.hpp>
#include <limits>

namespace claret {
namespace {

constexpr std::uint32_t most_arcs_per_search = 256;
constexpr std::uint32_t peeled = std::numeric_limits<std::uint32_t>::max();

}  // namespace

// A ring enters each of its parts, so a part that only one other enters, and leaves to no third, is on none.
void RingFinder::peel_trees(const Graph& graph) {
    const std::uint32_t parts = boost::num_vertices(graph);
    seen_by_.assign(parts, 0);
    open_arcs_.assign(parts, 0);
    for (std::uint32_t arc = 0; arc < boost::num_edges(graph); ++arc) ++open_arcs_[arc_target(graph, arc)];
    queue_.clear();
    for (std::uint32_t part = 0; part < parts; ++part) {
        if (open_arcs_[part] == 0 || boost::out_degree(part, graph) == 0) seen_by_[part] = peeled;
    }
}

std::uint8_t RingFinder::smallest_ring(const Graph& graph, std::uint32_t source, std::uint32_t arc) {
    const std::uint32_t start = arc_target(graph, arc), stamp = arc + 1;
    if (start == source) return 1;
    if (seen_by_[source] == peeled || seen_by_[start] == peeled) return no_ring;
    seen_by_[start] = stamp;
    queue_.assign(1, start);
    std::uint32_t work = 0;
    std::size_t level_begin = 0;
    for (std::uint8_t size = 2; size < no_ring && level_begin < queue_.size(); ++size) {
        const std::size_t level_end = queue_.size();
        // Judged for a whole level, so that the order of parts makes no difference.
        for (std::size_t i = level_begin; i < level_end; ++i) work += boost::out_degree(queue_[i], graph);
        if (work > most_arcs_per_search) break;
        for (; level_begin < level_end; ++level_begin) {
            for (const std::uint32_t next :
                 boost::make_iterator_range(boost::adjacent_vertices(queue_[level_begin], graph))) {
                if (next == source) {
                    if (size > 2) return size;
                } else if (seen_by_[next] < stamp) {
                    seen_by_[next] = stamp;
                    queue_.push_back(next);
                }
            }
        }
    }
    return no_ring;
}

const std::vector<std::uint8_t>& RingFinder::sizes(const Graph& graph) {
    peel_trees(graph);
    sizes_.resize(boost::num_edges(graph));
    for (std::uint32_t part = 0; part < boost::num_vertices(graph); ++part) {
        for (auto [arc, end] = arcs_of(graph, part); arc < end; ++arc)
            sizes_[arc] = smallest_ring(graph, part, arc);
    }
    return sizes_;
}

}  // namespace claret
