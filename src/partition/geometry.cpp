#include "partition/geometry.hpp"

#include <algorithm>
#include <limits>

namespace claret {
namespace {

constexpr double absent_coordinate = std::numeric_limits<double>::quiet_NaN();

/// The mean of `fraction(point)`, which lies between 0 and 1. Integers add up the same in any order.
template <class Fraction>
double order_free_mean(const std::vector<Point>& points, const Fraction& fraction) {
    constexpr double steps = 0x1p42;
    std::int64_t sum = 0, count = 0;
    for (const Point& point : points) {
        if (std::isnan(point.x)) continue;
        sum += static_cast<std::int64_t>(fraction(point) * steps);
        ++count;
    }
    return static_cast<double>(sum) / steps / static_cast<double>(count);
}

void read_points(const Pattern& pattern, int dimensions, std::vector<Point>& points) {
    points.assign(pattern.part_count(), {absent_coordinate, absent_coordinate, 0});
    for (const Attribute& attribute : pattern.part_attributes()) {
        const int axis = attribute.name.size() == 1 ? attribute.name[0] - 'x' : -1;
        if (axis < 0 || axis >= dimensions || !attribute.is_numeric()) continue;
        for (const auto& [part, value] : attribute.cells) points[part][axis] = std::get<double>(value);
    }
    for (Point& point : points) {
        if (std::isnan(point.x + point.y)) point = {absent_coordinate, absent_coordinate, absent_coordinate};
    }
}

}  // namespace

void Placement::read(const Pattern& pattern, const Space& space) {
    read_points(pattern, space.dimensions, points);
    has_positions =
        std::any_of(points.begin(), points.end(), [](const Point& point) { return !std::isnan(point.x); });
    centre = box_corner = box_size = {};
    radius = 0;
    if (!has_positions) return;

    for (int axis = 0; axis < space.dimensions; ++axis) {
        double low = std::numeric_limits<double>::infinity(), high = -low;
        for (const Point& point : points) {
            low = std::min(low, point[axis]);  // in this order of arguments, NaN is passed over
            high = std::max(high, point[axis]);
        }
        const double size = box_size[axis] = high - low;
        if (size > 0) {
            box_corner[axis] =
                -size * order_free_mean(points, [&](const Point& p) { return (p[axis] - low) / size; });
        }
        centre[axis] = low - box_corner[axis];
        for (Point& point : points) point[axis] = point[axis] - low + box_corner[axis];
    }
    const double reach = box_size.x + box_size.y + box_size.z;
    if (reach < 1e-290) return;
    const auto relative_square = [&](const Point& point) {
        return dot(point * (1 / reach), point * (1 / reach));
    };
    radius = reach * std::sqrt(order_free_mean(points, relative_square));
    if (space.invariance.scale) {
        for (Point& point : points) point = point * (1 / radius);
        box_corner = box_corner * (1 / radius);
        box_size = box_size * (1 / radius);
        radius = 1;
    }
}

void Placement::move_into(const Space& space) {
    for (int axis = 0; axis < space.dimensions; ++axis) {
        if (centre[axis] < space.lowest_centre[axis] || centre[axis] > space.highest_centre[axis]) {
            centre = space.mean_centre;
            return;
        }
    }
}

}  // namespace claret
