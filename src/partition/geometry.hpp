#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "claret/invariance.hpp"
#include "claret/pattern.hpp"

namespace claret {

struct Point {
    double x = 0, y = 0, z = 0;

    double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    Point operator+(const Point& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Point operator-(const Point& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

inline double dot(const Point& a, const Point& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline double length(const Point& a) {
    return std::sqrt(dot(a, a));
}
inline Point cross(const Point& a, const Point& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The space in which the learned patterns were drawn.
struct Space {
    int dimensions = 0;  ///< 0 without positions, else 2 or 3.
    Invariance invariance;
    Point lowest_centre, highest_centre, mean_centre;
};

/// Where a pattern's parts lie. Not even rounding depends on their order.
struct Placement {
    /// Each part's offset from the centre: NaN without a position, and in units of the radius if scale is
    /// ignored.
    std::vector<Point> points;
    Point centre;
    Point box_corner, box_size;  ///< Around `points`.
    double radius = 0;           ///< The root mean square of `points`.
    bool has_positions = false;

    /// Leaves the centre where the pattern has it.
    void read(const Pattern& pattern, const Space& space);
    /// Moves a centre that lies outside the range of the learned ones to their mean.
    void move_into(const Space& space);
};

/// Derives the attributes that follow from positions, giving each to `emit(name, value)` in a fixed order.
/// Only those are derived that the space's invariance leaves alone.
class GeometricAttributes {
public:
    GeometricAttributes(const Space& space, const Placement& placement)
        : space_(space), placement_(placement), noise_(1e-6 * placement.radius + 1e-300) {}

    template <class Emit>
    void of_part(const Point& at, Emit&& emit) const {
        if (space_.dimensions == 0) return;
        emit("radius", length(at));
        const auto [rotation, scale, mirror] = space_.invariance;
        if (rotation) return;
        components({"centred x", "centred y", "centred z", "centred x+y", "centred x-y"}, unmirrored(at, at),
                   emit);
        if (mirror) return;
        Point in_box = at - placement_.box_corner;
        for (int axis = 0; axis < 3; ++axis) {
            in_box[axis] = (in_box[axis] + noise_) / (placement_.box_size[axis] + 2 * noise_);
        }
        components({"x in box", "y in box", "z in box", "x+y in box", "x-y in box"}, in_box, emit);
        if (!scale) components({"x", "y", "z", "x+y", "x-y"}, at + placement_.centre, emit);
    }

    template <class Emit>
    void of_relation(const Point& from, const Point& to, Emit&& emit) const {
        if (space_.dimensions == 0) return;
        const Point offset = to - from, heading = unit(offset);
        emit("length", length(offset));
        if (space_.invariance.rotation) {
            emit("outward", dot(heading, unit(from)));
            emit("around", sine(unit(from), heading));
            emit("passing distance", sine(from, heading));
            return;
        }
        components({"dx", "dy", "dz", "dx+dy", "dx-dy"}, unmirrored(offset, to), emit);
        components({"heading x", "heading y", "heading z", "heading x+y", "heading x-y"},
                   unmirrored(heading, to), emit);
    }

    /// For a chain of two or more relations, of which the last two run from `before` over `from` to `to`.
    template <class Emit>
    void of_chain(const Point& first, const Point& before, const Point& from, const Point& to,
                  Emit&& emit) const {
        if (space_.dimensions == 0) return;
        const Point span = to - first, incoming = unit(from - before), outgoing = unit(to - from);
        emit("span", length(span));
        emit("straightness", dot(incoming, outgoing));
        emit("turn", sine(incoming, outgoing));
        if (!space_.invariance.rotation) {
            components({"span x", "span y", "span z", "span x+y", "span x-y"}, unmirrored(span, to), emit);
        } else if (space_.dimensions == 3 && !space_.invariance.mirror) {
            emit("twist", dot(unit(from), cross(incoming, outgoing)));
        }
    }

private:
    template <class Emit>
    void components(const std::array<const char*, 5>& names, const Point& vector, Emit& emit) const {
        emit(names[0], vector.x);
        emit(names[1], vector.y);
        if (space_.dimensions == 3) emit(names[2], vector.z);
        emit(names[3], vector.x + vector.y);
        emit(names[4], vector.x - vector.y);
    }

    /// Fades to nothing for a vector that is mere rounding, whose direction means nothing.
    Point unit(const Point& vector) const { return vector * (1 / (length(vector) + noise_)); }

    double sine(const Point& a, const Point& b) const {
        const Point normal = cross(a, b);
        return space_.dimensions == 2 && !space_.invariance.mirror ? normal.z : length(normal);
    }

    /// If mirroring is ignored: `vector` after the flips that bring `anchor` to the positive side of each
    /// axis.
    Point unmirrored(Point vector, const Point& anchor) const {
        for (int axis = 0; space_.invariance.mirror && axis < 3; ++axis) {
            if (std::abs(anchor[axis]) <= noise_) {
                vector[axis] = std::abs(vector[axis]);
            } else if (anchor[axis] < 0) {
                vector[axis] = -vector[axis];
            }
        }
        return vector;
    }

    const Space& space_;
    const Placement& placement_;
    double noise_;
};

}  // namespace claret
