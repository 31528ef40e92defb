#pragma once

#include "claret/find.hpp"
#include "matcher/sketches.hpp"

namespace claret::test {

/// Adds a piece to a scene, and returns the index of its first part there.
inline std::uint32_t add_piece(Sketch& scene, const Sketch& piece) {
    const std::uint32_t first = scene.parts.size();
    scene.parts.append_range(piece.parts);
    for (const Sketch::Link& link : piece.links)
        scene.links.push_back({link.source + first, link.target + first, link.directed, link.cells});
    return first;
}

/// One part for each letter, which is its element.
inline Sketch molecule(std::string_view elements, std::vector<Sketch::Link> bonds) {
    Sketch sketch{.links = std::move(bonds)};
    for (const char element : elements) sketch.parts.push_back({{"element", std::string(1, element)}});
    return sketch;
}

inline Sketch clique(std::uint32_t size) {
    Sketch sketch = molecule(std::string(size, 'C'), {});
    for (std::uint32_t a = 0; a < size; ++a) {
        for (std::uint32_t b = 0; b < a; ++b) sketch.links.push_back({a, b});
    }
    return sketch;
}

inline Finder finder_of(const std::vector<Sketch>& sketches, const LearnOptions& options = {}) {
    return Finder(learn_sketches(sketches, options));
}

/// In the order of the learned parts.
inline std::vector<std::uint32_t> images_of(const Occurrence& occurrence) {
    std::vector<std::uint32_t> images;
    images.reserve(occurrence.mapping.size());
    for (const FoundPart pair : occurrence.mapping) images.push_back(pair.unknown);
    return images;
}

}  // namespace claret::test
