#include "find/exact_scene.hpp"

#include <numeric>

namespace claret::find {

ExactScene::ExactScene(const SearchGraph& scene) : graph(scene), parts(scene.size()), used(scene.size()) {
    std::ranges::iota(parts, 0);
}

const ExactScene::Region& ExactScene::region(bool with_twigs) {
    Region& region = regions_[with_twigs ? 1 : 0];
    if (region.skeleton) return region;
    region.parts = parts;
    if (!with_twigs) {
        const std::vector<bool> is_twig = twig_parts(graph);
        std::erase_if(region.parts, [&](std::uint32_t part) { return is_twig[part]; });
    }
    region.skeleton = skeleton_of_sorted(graph, region.parts);
    return region;
}

}  // namespace claret::find
