#include "mapping/point_tree.hpp"

#include <algorithm>

namespace claret {
namespace {

constexpr std::size_t most_leaf_points = 16;

}  // namespace

struct PointTree::Search {
    Point at;
    double squared_reach;
    std::span<Neighbour> nearest;
    std::size_t found = 0;

    void consider(const Entry& entry) {
        const double squared = dot(entry.at - at, entry.at - at);
        if (!(squared < squared_reach)) return;
        std::size_t place = found < nearest.size() ? found++ : found - 1;
        for (; place > 0 && nearest[place - 1].squared_distance > squared; --place)
            nearest[place] = nearest[place - 1];
        nearest[place] = {squared, entry.part};
        if (found == nearest.size()) squared_reach = nearest.back().squared_distance;
    }

    /// `gap` leads from `at` to the box around the range.
    void visit(std::span<const Entry> range, Point gap) {
        if (range.size() <= most_leaf_points) {
            for (const Entry& entry : range) consider(entry);
            return;
        }
        const std::size_t middle = range.size() / 2;
        const Entry& divider = range[middle];
        if (divider.axis < 0) {
            for (const Entry& entry : range.first(std::min(range.size(), nearest.size()))) consider(entry);
            return;
        }
        const double beyond = at[divider.axis] - divider.at[divider.axis];
        visit(beyond < 0 ? range.first(middle) : range.subspan(middle + 1), gap);
        consider(divider);
        gap[divider.axis] = beyond;
        if (dot(gap, gap) < squared_reach)
            visit(beyond < 0 ? range.subspan(middle + 1) : range.first(middle), gap);
    }
};

void PointTree::divide(std::span<Entry> range) {
    if (range.size() <= most_leaf_points) return;
    int widest = -1;
    double width = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(range, {}, [&](const Entry& e) { return e.at[axis]; });
        if (high.at[axis] - low.at[axis] <= width) continue;
        width = high.at[axis] - low.at[axis];
        widest = axis;
    }
    const std::size_t middle = range.size() / 2;
    if (widest >= 0) {
        std::ranges::nth_element(range, range.begin() + std::ptrdiff_t(middle), {},
                                 [&](const Entry& entry) { return entry.at[widest]; });
        divide(range.first(middle));
        divide(range.subspan(middle + 1));
    }
    range[middle].axis = widest;
}

void PointTree::build(std::span<const Point> points) {
    entries_.clear();
    for (std::uint32_t part = 0; part < points.size(); ++part) {
        if (!std::isnan(points[part].x)) entries_.push_back({points[part], part, 0});
    }
    divide(entries_);
}

std::span<PointTree::Neighbour> PointTree::find(const Point& at, double squared_reach,
                                                std::span<Neighbour> nearest) const {
    Search search{at, squared_reach, nearest};
    search.visit(entries_, {});
    return nearest.first(search.found);
}

}  // namespace claret
