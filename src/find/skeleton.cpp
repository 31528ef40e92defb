#include "find/skeleton.hpp"

namespace claret::find {

std::unique_ptr<Skeleton> skeleton_of_sorted(const SearchGraph& graph,
                                             const std::vector<std::uint32_t>& parts) {
    return skeleton_of(graph, parts, [&](std::uint32_t part) -> std::uint32_t {
        const auto found = std::ranges::lower_bound(parts, part);
        return found != parts.end() && *found == part ? found - parts.begin() : no_part;
    });
}

std::vector<bool> twig_parts(const SearchGraph& graph) {
    std::vector<bool> is_twig(graph.size());
    std::vector<std::uint32_t> links_left(graph.size()), ends;
    for (std::uint32_t part = 0; part < graph.size(); ++part) {
        links_left[part] = graph.links(part).size() + (graph.link(part, part) != nullptr ? 1 : 0);
        if (links_left[part] == 1) ends.push_back(part);
    }
    for (std::size_t i = 0; i < std::min(ends.size(), most_twig_parts); ++i) {
        if (links_left[ends[i]] != 1) continue;
        is_twig[ends[i]] = true;
        for (const Link& link : graph.links(ends[i])) {
            if (!is_twig[link.to] && --links_left[link.to] == 1) ends.push_back(link.to);
        }
    }
    return is_twig;
}

}  // namespace claret::find
