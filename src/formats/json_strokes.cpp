#include "formats/json_strokes.hpp"

#include <algorithm>
#include <set>

#include "claret/error.hpp"

namespace claret {
namespace {

template <class Test>
bool is_list_of(const JsonValue& list, const Test& test) {
    return list.is(JsonValue::Kind::array) && std::all_of(list.begin(), list.end(), test);
}

bool is_number_list(const JsonValue& list) {
    return is_list_of(list, [](const JsonValue& entry) { return entry.is_number_or_null(); });
}

bool holds_points(const JsonValue& stroke) {
    return is_list_of(stroke,
                      [](const JsonValue& point) { return is_number_list(point) && point.count() >= 2; });
}

bool holds_axes(const JsonValue& stroke) {
    const std::size_t axes = stroke.count();
    return axes != 1 && axes <= 3 && is_list_of(stroke, [&](const JsonValue& axis) {
               return is_number_list(axis) && axis.count() == stroke.begin()->count();
           });
}

/// For strokes that have the shape of axes, which strokes of two or three points have too.
bool are_meant_as_axes(const JsonValue& strokes) {
    constexpr std::size_t with_time = 3, with_pressure_and_tilt = 7;  // numbers in a point
    std::set<std::size_t> lengths;
    for (const JsonValue& stroke : strokes) {
        if (!stroke.empty()) lengths.insert(stroke.begin()->count());
    }
    if (lengths.size() != 1) return true;
    const std::size_t length = *lengths.begin();
    if (length > with_time && length <= with_pressure_and_tilt) {
        throw InputError(R"("strokes" could hold points or Quick Draw's [[x, ...], [y, ...]]; )"
                         R"(give points as [x, y], or call Quick Draw's strokes "drawing")");
    }
    return length == 1 || length > with_pressure_and_tilt;
}

void add_point(Stroke& stroke, const JsonValue& x, const JsonValue& y) {
    if (x.is_number() && y.is_number()) stroke.push_back({x.number(), y.number()});
}

}  // namespace

Pattern read_strokes(const JsonValue& strokes) {
    if (is_list_of(strokes, holds_axes) && are_meant_as_axes(strokes)) return read_drawing(strokes);
    if (!is_list_of(strokes, holds_points))
        throw InputError(R"("strokes" must be a list of strokes, each a list of [x, y] points)");
    std::vector<Stroke> drawn;
    for (const JsonValue& points : strokes) {
        Stroke& stroke = drawn.emplace_back();
        for (const JsonValue& point : points) add_point(stroke, *point.begin(), *std::next(point.begin()));
    }
    return pattern_from_strokes(std::move(drawn));
}

Pattern read_drawing(const JsonValue& strokes) {
    if (!is_list_of(strokes, holds_axes)) {
        throw InputError(
            R"("drawing" must be a list of strokes, each [[x, ...], [y, ...]] with as many y as x)");
    }
    std::vector<Stroke> drawn;
    for (const JsonValue& axes : strokes) {
        if (axes.empty()) continue;
        Stroke& stroke = drawn.emplace_back();
        JsonValue::Iterator y = std::next(axes.begin())->begin();
        for (const JsonValue& x : *axes.begin()) {
            add_point(stroke, x, *y);
            ++y;
        }
    }
    return pattern_from_strokes(std::move(drawn));
}

}  // namespace claret
