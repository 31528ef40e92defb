#pragma once

#include <array>

#include "partition/geometry.hpp"

namespace claret {

/// By rows.
using Matrix = std::array<Point, 3>;

/// An affine map from learned to unknown positions.
struct Motion {
    Matrix linear{Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}};
    Point shift;
    /// The squared distance of `linear` from the nearest scaled motion that the invariance allows.
    double distortion = 0;

    Point operator()(const Point& at) const {
        return Point{dot(linear[0], at), dot(linear[1], at), dot(linear[2], at)} + shift;
    }
};

/// Weighted least squares for a Motion between patterns of about unit radius.
class MotionFit {
public:
    void add(const Point& from, const Point& to, double weight) {
        weight_ += weight;
        from_ = from_ + from * weight;
        to_ = to_ + to * weight;
        to_squared_ += weight * dot(to, to);
        for (int axis = 0; axis < 3; ++axis) {
            from_from_[axis] = from_from_[axis] + from * (weight * from[axis]);
            to_from_[axis] = to_from_[axis] + from * (weight * to[axis]);
        }
    }

    /// `stiffness` draws the result towards an allowed motion, and its scale towards `usual_scale`.
    Motion solve(const Space& space, double usual_scale, double stiffness) const;

private:
    double weight_ = 0, to_squared_ = 0;
    Point from_, to_;
    Matrix from_from_{}, to_from_{};
};

}  // namespace claret
