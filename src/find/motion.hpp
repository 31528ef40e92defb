#pragma once

#include <array>
#include <span>
#include <vector>

#include "partition/geometry.hpp"

namespace claret::find {

/// Lays a learned pattern over a scene: a turn or reflection, then a change of size, then a shift.
struct Motion {
    std::array<Point, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< Where the unit vectors go.
    double scale = 1;
    Point shift{};

    Point turned(const Point& point) const {
        return axes[0] * point.x + axes[1] * point.y + axes[2] * point.z;
    }
    Point operator()(const Point& point) const { return turned(point) * scale + shift; }

    /// Turns further about a unit vector.
    void turn(const Point& axis, double cosine, double sine);
    /// Turns further, so that the unit vector `from`, as it lies now, comes to lie on `onto`.
    void turn_onto(const Point& from, const Point& onto);
};

/// The motions that a model allows.
struct Freedom {
    Space space;
    double largest_scale = 1;  ///< Without scale invariance. Its inverse is the smallest.

    double allowed(double scale) const {
        return space.invariance.scale ? scale : std::clamp(scale, 1 / largest_scale, largest_scale);
    }
    /// The identity, and the reflections that no allowed turn can replace.
    std::vector<Motion> reflections() const;
    /// The allowed motion near `start` that brings each first point closest to its second.
    Motion fitted(Motion start, std::span<const std::pair<Point, Point>> pairs) const;
};

}  // namespace claret::find
