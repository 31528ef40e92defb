#include "find/pieces.hpp"

#include <boost/graph/connected_components.hpp>
#include <numeric>

#include "find/skeleton.hpp"

namespace claret::find {
namespace {

/// Parts, arcs and values: what a place must have at least as many of.
std::array<std::size_t, 3> demands_of(const SearchGraph& graph, const std::vector<std::uint32_t>& parts) {
    const auto values_in = [](Row row) {
        return std::ranges::count_if(row, [](double value) { return !std::isnan(value); });
    };
    std::size_t arcs = 0, values = 0;
    for (const std::uint32_t part : parts) {
        values += values_in(graph.part(part));
        for (const Link& link : graph.links(part)) {
            arcs += link.arc_count;
            for (const std::uint32_t relation : graph.arcs(link))
                values += values_in(graph.relation(relation));
        }
    }
    return {parts.size(), arcs, values};
}

}  // namespace

Pieces::Pieces(const SearchGraph& graph) : piece_of(graph.size()) {
    std::vector<std::uint32_t> all(graph.size());
    std::ranges::iota(all, 0);
    parts.resize(boost::connected_components(*skeleton_of(graph, all, std::identity()), piece_of.data()));
    for (const std::uint32_t part : all) parts[piece_of[part]].push_back(part);
    std::ranges::stable_sort(parts, std::greater(),
                             [&](const auto& piece) { return demands_of(graph, piece); });
    for (std::uint32_t piece = 0; piece < parts.size(); ++piece) {
        std::ranges::stable_sort(parts[piece], std::greater(),
                                 [&](std::uint32_t part) { return graph.links(part).size(); });
        for (const std::uint32_t part : parts[piece]) piece_of[part] = piece;
    }
}

}  // namespace claret::find
