#pragma once

#include <array>
#include <utility>

#include "partition/geometry.hpp"

namespace claret {

/// By columns: where the three unit vectors go.
using Axes = std::array<Point, 3>;

/// The unit eigenvector of a symmetric matrix that has the largest eigenvalue, and that value.
std::pair<Point, double> principal_axis(const Axes& symmetric);

/// Takes learned positions to unknown ones: a linear map, then a change of size, then a shift.
struct Motion {
    Axes axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    double scale = 1;
    Point shift{};
    /// The squared distance of `axes` from the nearest turn or flip that the invariance allows.
    double distortion = 0;

    Point turned(const Point& point) const {
        return axes[0] * point.x + axes[1] * point.y + axes[2] * point.z;
    }
    Point operator()(const Point& point) const { return turned(point) * scale + shift; }

    /// Turns further about a unit vector.
    void turn(const Point& axis, double cosine, double sine);
    /// Turns further, so that the unit vector `from`, as it lies now, comes to lie on `onto`.
    void turn_onto(const Point& from, const Point& onto);
};

/// Weighted least squares for a Motion.
class MotionFit {
public:
    void add(const Point& from, const Point& to, double weight = 1) {
        weight_ += weight;
        from_ = from_ + from * weight;
        to_ = to_ + to * weight;
        to_squared_ += weight * dot(to, to);
        for (int axis = 0; axis < 3; ++axis) {
            from_from_[axis] = from_from_[axis] + from * (weight * from[axis]);
            to_from_[axis] = to_from_[axis] + to * (weight * from[axis]);
        }
    }

    /// Any affine motion, between patterns of about unit radius. `stiffness` draws it towards one that the
    /// invariance allows, and its scale towards `usual_scale`.
    Motion affine(const Space& space, double usual_scale, double stiffness) const;
    /// A motion that the invariance allows, with a scale from 1 / `largest_scale` to `largest_scale`. What
    /// the pairs leave open stays as in `start`.
    Motion undistorted(const Space& space, const Motion& start, double largest_scale) const;

private:
    struct Moments;

    double weight_ = 0, to_squared_ = 0;
    Point from_, to_;
    Axes from_from_{}, to_from_{};
};

}  // namespace claret
