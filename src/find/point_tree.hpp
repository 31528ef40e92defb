#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "partition/geometry.hpp"

namespace claret::find {

/// A k-d tree in one array, over the points that are not NaN.
class PointTree {
public:
    explicit PointTree(const std::vector<Point>& points) {
        for (std::uint32_t index = 0; index < points.size(); ++index) {
            if (!std::isnan(points[index].x)) nodes_.push_back({points[index], index, 0});
        }
        arrange(nodes_);
    }

    /// Calls `visit(index, squared distance)` for points within reach, roughly the nearest first. It returns
    /// the squared reach that still matters, so a negative number ends the search.
    template <class Visit>
    void near(const Point& centre, double squared_reach, const Visit& visit) const {
        search(nodes_, centre, squared_reach, visit);
    }

private:
    struct Node {
        Point point;
        std::uint32_t index;
        int axis;
    };
    static constexpr std::size_t leaf_size = 8;

    static void arrange(std::span<Node> nodes) {
        if (nodes.size() <= leaf_size) return;
        int widest = 0;
        double width = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] =
                std::ranges::minmax(nodes, {}, [&](const Node& node) { return node.point[axis]; });
            if (high.point[axis] - low.point[axis] <= width) continue;
            width = high.point[axis] - low.point[axis];
            widest = axis;
        }
        const std::size_t middle = nodes.size() / 2;
        std::ranges::nth_element(nodes, nodes.begin() + middle, {},
                                 [&](const Node& node) { return node.point[widest]; });
        nodes[middle].axis = widest;
        arrange(nodes.first(middle));
        arrange(nodes.subspan(middle + 1));
    }

    template <class Visit>
    static void search(std::span<const Node> nodes, const Point& centre, double& squared_reach,
                       const Visit& visit) {
        const auto offer = [&](const Node& node) {
            const double squared = dot(node.point - centre, node.point - centre);
            if (squared < squared_reach) squared_reach = visit(node.index, squared);
        };
        while (nodes.size() > leaf_size) {
            const std::size_t middle = nodes.size() / 2;
            const double beyond = centre[nodes[middle].axis] - nodes[middle].point[nodes[middle].axis];
            const auto below = nodes.first(middle), above = nodes.subspan(middle + 1);
            search(beyond < 0 ? below : above, centre, squared_reach, visit);
            if (!(beyond * beyond < squared_reach)) return;
            offer(nodes[middle]);
            nodes = beyond < 0 ? above : below;
        }
        for (const Node& node : nodes) offer(node);
    }

    std::vector<Node> nodes_;
};

}  // namespace claret::find
