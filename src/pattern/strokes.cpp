#include <algorithm>
#include <cmath>
#include <limits>

#include "claret/error.hpp"
#include "claret/pattern.hpp"

namespace claret {
namespace {

constexpr double steps_per_gesture = 24;

double step_length(const Stroke& stroke, std::size_t end) {
    return std::hypot(stroke[end][0] - stroke[end - 1][0], stroke[end][1] - stroke[end - 1][1]);
}

double stroke_length(const Stroke& stroke) {
    double length = 0;
    for (std::size_t end = 1; end < stroke.size(); ++end) length += step_length(stroke, end);
    return length;
}

void fit_to_unit_box(std::vector<Stroke>& strokes) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::array<double, 2> low{infinity, infinity}, high{-infinity, -infinity};
    for (const Stroke& stroke : strokes) {
        for (const auto& point : stroke) {
            for (int axis = 0; axis < 2; ++axis) {
                if (!std::isfinite(point[axis]))
                    throw InputError("a stroke has a coordinate that is not finite");
                low[axis] = std::min(low[axis], point[axis] / 2);  // halves cannot overflow when subtracted
                high[axis] = std::max(high[axis], point[axis] / 2);
            }
        }
    }
    const double side = std::max(high[0] - low[0], high[1] - low[1]);
    for (Stroke& stroke : strokes) {
        for (auto& point : stroke) {
            for (int axis = 0; axis < 2; ++axis) {
                point[axis] = side > 0 ? (point[axis] / 2 - (low[axis] + high[axis]) / 2) / side : 0;
            }
        }
    }
}

Stroke evenly_spaced(const Stroke& stroke, double wanted_step) {
    const double length = stroke_length(stroke);
    const int steps = length > 0 ? static_cast<int>(std::lround(length / wanted_step)) : 0;
    Stroke points{stroke.front()};
    std::size_t end = 1;
    double walked = 0;
    for (int step = 1; step < steps; ++step) {
        const double goal = length * step / steps;
        while (walked + step_length(stroke, end) < goal) walked += step_length(stroke, end++);
        const double share = (goal - walked) / step_length(stroke, end);
        points.push_back({std::lerp(stroke[end - 1][0], stroke[end][0], share),
                          std::lerp(stroke[end - 1][1], stroke[end][1], share)});
    }
    if (steps > 0) points.push_back(stroke.back());
    return points;
}

}  // namespace

Pattern pattern_from_strokes(std::vector<Stroke> strokes) {
    std::erase_if(strokes, [](const Stroke& stroke) { return stroke.empty(); });
    fit_to_unit_box(strokes);
    // One fixed order and direction, so that not even rounding can tell how it was drawn.
    for (Stroke& stroke : strokes) stroke = std::min(stroke, Stroke(stroke.rbegin(), stroke.rend()));
    std::sort(strokes.begin(), strokes.end());

    double length = 0;
    for (const Stroke& stroke : strokes) length += stroke_length(stroke);
    PatternBuilder builder;
    std::uint32_t next_id = 0;
    for (const Stroke& stroke : strokes) {
        const std::uint32_t first = next_id;
        for (const auto& [x, y] : evenly_spaced(stroke, length / steps_per_gesture)) {
            const std::uint32_t part = builder.add_part(std::to_string(next_id++));
            builder.set_part_attribute(part, "x", x);
            builder.set_part_attribute(part, "y", y);
            if (part > first) builder.add_relation(part - 1, part);
        }
    }
    return std::move(builder).build();
}

}  // namespace claret
