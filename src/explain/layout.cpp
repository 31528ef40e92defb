#include "explain/layout.hpp"

#include <algorithm>

namespace claret {
namespace {

/// Whether the pattern has the form that pattern_from_strokes() gives: bare paths in a centred unit box.
bool is_pen_input(const Pattern& pattern) {
    const auto in_unit_box = [](const Attribute& attribute) {
        return attribute.is_numeric() && std::ranges::all_of(attribute.cells, [](const auto& cell) {
                   return std::abs(std::get<double>(cell.value)) < 0.500001;
               });
    };
    const auto continues_stroke = [](const Relation& relation) {
        return !relation.directed && relation.target == relation.source + 1;
    };
    return pattern.part_attributes().size() == 2 && pattern.relation_attributes().empty() &&
           pattern.part_count() > 16 && std::ranges::all_of(pattern.part_attributes(), in_unit_box) &&
           std::ranges::all_of(pattern.relations(), continues_stroke);
}

/// The positions in a unit box, and in a row beneath it the parts that have none.
std::vector<Point> given_places(const Placement& placement, bool y_down) {
    const double side = std::max(placement.box_size.x, placement.box_size.y);
    const auto has_no_position = [](const Point& point) { return std::isnan(point.x); };
    const auto unplaced = static_cast<double>(std::ranges::count_if(placement.points, has_no_position));
    std::vector<Point> places;
    places.reserve(placement.points.size());
    double in_row = 0;
    for (const Point& point : placement.points) {
        const Point offset = point - placement.box_corner;
        const double y = y_down ? offset.y : placement.box_size.y - offset.y;
        places.push_back(has_no_position(point)
                             ? Point{++in_row / (unplaced + 1), placement.box_size.y / side + 0.2}
                             : Point{offset.x / side, y / side});
    }
    return places;
}

}  // namespace

Bounds Bounds::of(std::span<const Point> points) {
    if (points.empty()) return {};
    const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
    return {{left.x, top.y}, {right.x - left.x, bottom.y - top.y}};
}

std::vector<Point> fitted(std::vector<Point> places, const Bounds& frame) {
    const Bounds bounds = Bounds::of(places);
    const double shrink = std::max({bounds.size.x / frame.size.x, bounds.size.y / frame.size.y, 1e-9});
    for (Point& place : places) place = (place - bounds.centre()) * (1 / shrink) + frame.centre();
    return places;
}

std::vector<Point> lay_out(const Pattern& pattern, YAxis y_axis, const Guide& guide) {
    if (pattern.part_count() > max_drawn_parts || pattern.relations().size() > max_drawn_relations) return {};
    Space plane;
    plane.dimensions = 2;
    Placement placement;
    placement.read(pattern, plane);
    if (std::isnormal(placement.box_size.x + placement.box_size.y))
        return given_places(placement,
                            y_axis == YAxis::automatic ? is_pen_input(pattern) : y_axis == YAxis::down);
    if (pattern.part_count() > max_laid_out_parts) return {};
    return spring_layout(pattern, guide);
}

}  // namespace claret
