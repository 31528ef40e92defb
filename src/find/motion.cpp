#include "find/motion.hpp"

namespace claret::find {

void Motion::turn(const Point& axis, double cosine, double sine) {
    for (Point& each : axes)
        each = each * cosine + cross(axis, each) * sine + axis * (dot(axis, each) * (1 - cosine));
}

void Motion::turn_onto(const Point& from, const Point& onto) {
    const Point normal = cross(from, onto);
    const double sine = length(normal);
    if (sine > 1e-9) return turn(normal * (1 / sine), dot(from, onto), sine);
    if (dot(from, onto) > 0) return;
    // A half turn. For vectors in the plane its axis is z, so that nothing is mirrored.
    const Point towards = std::abs(from.z) < 0.9 ? Point{0, 0, 1} : Point{1, 0, 0};
    const Point axis = towards - from * dot(towards, from);
    turn(axis * (1 / length(axis)), -1, 0);
}

std::vector<Motion> Freedom::reflections() const {
    std::vector<Motion> all(1);
    const int flippable = !space.invariance.mirror ? 0 : space.invariance.rotation ? 1 : space.dimensions;
    for (int axis = 0; axis < flippable; ++axis) {
        for (std::size_t i = all.size(); i-- > 0;) {
            all.push_back(all[i]);
            all.back().axes[axis][axis] = -1;
        }
    }
    return all;
}

Motion Freedom::fitted(Motion start, std::span<const std::pair<Point, Point>> pairs) const {
    Point from_centre, onto_centre;
    for (const auto& [from, onto] : pairs) {
        from_centre = from_centre + from * (1 / static_cast<double>(pairs.size()));
        onto_centre = onto_centre + onto * (1 / static_cast<double>(pairs.size()));
    }
    // Each round turns by the best angle about the axis of the torque. In the plane, one round is exact.
    const int rounds = !space.invariance.rotation ? 0 : space.dimensions == 2 ? 1 : 30;
    for (int round = 0; round < rounds; ++round) {
        Point torque;
        for (const auto& [from, onto] : pairs)
            torque = torque + cross(start.turned(from - from_centre), onto - onto_centre);
        const double across = std::hypot(torque.x, torque.y, torque.z);
        if (!(across > 1e-300)) break;
        const Point axis = torque * (1 / across);
        double along = 0;
        for (const auto& [from, onto] : pairs) {
            const Point arm = start.turned(from - from_centre);
            along += dot(arm - axis * dot(arm, axis), onto - onto_centre);
        }
        start.turn(axis, along / std::hypot(along, across), across / std::hypot(along, across));
    }
    double along = 0, spread = 0;
    for (const auto& [from, onto] : pairs) {
        along += dot(start.turned(from - from_centre), onto - onto_centre);
        spread += dot(from - from_centre, from - from_centre);
    }
    if (along > 0 && spread > 0) start.scale = allowed(along / spread);
    start.shift = onto_centre - start.turned(from_centre) * start.scale;
    return start;
}

}  // namespace claret::find
