#pragma once

#include "find/overlay.hpp"

namespace claret::find {

/// Whether every part has a position, and not all the same one.
bool has_shape(const SearchGraph& learned);

/// Two parts, whose offset suggests a motion.
struct Span {
    std::uint32_t from, to;
    double length;
    Point heading;
};

/// A scene with positions, indexed once for all learned patterns.
class SceneLayout {
public:
    SceneLayout(const SearchGraph& scene, bool with_neighbours);

    PointTree tree;
    /// In both directions, and sorted by length: along each relation, and from each part to its nearest ones.
    std::vector<Span> joined, neighbouring;
};

/// Whether it has too few relations to start from, and so needs SceneLayout::neighbouring.
bool starts_from_neighbours(const SearchGraph& learned);

/// What one learned pattern may spend on each part of a scene.
inline constexpr std::int64_t shape_effort_per_part = 1'000'000;

/// Lays some of the pattern's longest relations over each relation of the scene, and keeps the overlays that
/// reach the least score. It stops when the agreement's effort is spent.
std::vector<Overlay> overlays_of(const Agreement& agreement, const SceneLayout& layout,
                                 const ShapeTolerance& tolerance);

}  // namespace claret::find
