#pragma once

#include <optional>
#include <vector>

#include "claret/explain.hpp"
#include "partition/geometry.hpp"

namespace claret {

/// Where the parts' counterparts lie in another picture. Empty, or an entry for each part.
using Guide = std::vector<std::optional<Point>>;

/// The rectangle around some points.
struct Bounds {
    Point corner, size;

    static Bounds of(std::span<const Point> points);
    Point centre() const { return corner + size * 0.5; }
};

/// A place for each part, with y growing downwards, or none if the pattern is too large to draw.
/// A pattern without positions is laid out to resemble the guide.
std::vector<Point> lay_out(const Pattern& pattern, YAxis y_axis, const Guide& guide = {});

/// The places, scaled and centred to fill the frame.
std::vector<Point> fitted(std::vector<Point> places, const Bounds& frame);

/// Places for the parts that follow from the relations alone, one unit to a relation.
std::vector<Point> spring_layout(const Pattern& pattern, const Guide& guide);

}  // namespace claret
