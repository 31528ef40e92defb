#pragma once

#include <map>

#include "claret/find.hpp"

namespace claret::test {

/// A pattern in a form that tests can read and change.
struct Sketch {
    using Attributes = std::map<std::string, Value>;
    struct Edge {
        std::uint32_t from, to;
        bool directed = false;
        Attributes attributes{};
    };
    std::vector<Attributes> parts{};
    std::vector<Edge> edges{};

    Pattern pattern(const std::string& name = "") const {
        PatternBuilder builder;
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            builder.add_part(std::to_string(part));
            for (const auto& [key, value] : parts[part]) builder.set_part_attribute(part, key, value);
        }
        for (const Edge& edge : edges) {
            const std::uint32_t relation = builder.add_relation(edge.from, edge.to, edge.directed);
            for (const auto& [key, value] : edge.attributes)
                builder.set_relation_attribute(relation, key, value);
        }
        Pattern built = std::move(builder).build();
        built.name = name;
        return built;
    }

    /// Returns the index of the other's first part.
    std::uint32_t add(const Sketch& other) {
        const std::uint32_t first = parts.size();
        parts.insert(parts.end(), other.parts.begin(), other.parts.end());
        for (const Edge& edge : other.edges)
            edges.push_back({edge.from + first, edge.to + first, edge.directed, edge.attributes});
        return first;
    }
};

/// One part for each letter, which is its element.
inline Sketch molecule(std::string_view elements, std::vector<Sketch::Edge> bonds) {
    Sketch sketch{.edges = std::move(bonds)};
    for (const char element : elements) sketch.parts.push_back({{"element", std::string(1, element)}});
    return sketch;
}

inline Sketch clique(std::uint32_t size) {
    Sketch sketch = molecule(std::string(size, 'C'), {});
    for (std::uint32_t a = 0; a < size; ++a) {
        for (std::uint32_t b = 0; b < a; ++b) sketch.edges.push_back({a, b});
    }
    return sketch;
}

inline Finder finder_of(const std::vector<Sketch>& sketches, const LearnOptions& options = {}) {
    std::vector<Pattern> patterns;
    patterns.reserve(sketches.size());
    for (const Sketch& sketch : sketches) patterns.push_back(sketch.pattern());
    return Finder(learn(patterns, options));
}

/// In the order of the learned parts.
inline std::vector<std::uint32_t> images_of(const Occurrence& occurrence) {
    std::vector<std::uint32_t> images;
    images.reserve(occurrence.mapping.size());
    for (const FoundPart pair : occurrence.mapping) images.push_back(pair.unknown);
    return images;
}

}  // namespace claret::test
