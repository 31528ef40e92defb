#include "partition/rings.hpp"

#include <boost/range/iterator_range.hpp>

namespace claret {
namespace {

constexpr std::uint32_t most_arcs_per_search = 256;

}  // namespace

std::uint8_t RingFinder::smallest_ring(const Graph& graph, std::uint32_t source, std::uint32_t arc) {
    const std::uint32_t start = arc_target(graph, arc), stamp = arc + 1;
    if (start == source) return 1;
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
    seen_by_.assign(boost::num_vertices(graph), 0);
    sizes_.resize(boost::num_edges(graph));
    for (std::uint32_t part = 0; part < boost::num_vertices(graph); ++part) {
        for (auto [arc, end] = arcs_of(graph, part); arc < end; ++arc)
            sizes_[arc] = smallest_ring(graph, part, arc);
    }
    return sizes_;
}

}  // namespace claret
