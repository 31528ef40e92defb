#include "spatial/point_tree.hpp"

#include <algorithm>
#include <nanoflann.hpp>

namespace claret {
namespace {

constexpr std::size_t most_leaf_spots = 16;

}  // namespace

/// Parts that coincide share one spot, because a tree cannot divide them and each search would visit them
/// all.
struct PointTree::Index {
    using Coordinates = std::array<double, 3>;
    using Metric = nanoflann::L2_Simple_Adaptor<double, Index>;

    std::vector<std::pair<Coordinates, std::uint32_t>> parts;  // sorted
    std::vector<Coordinates> spots;
    std::vector<std::uint32_t> first_parts;  // of each spot, and the end
    nanoflann::KDTreeSingleIndexAdaptor<Metric, Index, 3> tree{3, *this, {most_leaf_spots}};

    // nanoflann calls the rest, by these names.
    std::size_t kdtree_get_point_count() const { return spots.size(); }
    double kdtree_get_pt(std::size_t spot, std::size_t axis) const { return spots[spot][axis]; }
    template <class Box>
    bool kdtree_get_bbox(Box& /*unknown*/) const {
        return false;
    }

    struct Nearest {
        const Index& index;
        double squared_reach;
        std::span<Neighbour> list;
        std::size_t found = 0;

        double worstDist() const { return squared_reach; }
        bool full() const { return found == list.size(); }
        bool addPoint(double squared, std::uint32_t spot) {
            for (std::uint32_t i = index.first_parts[spot];
                 i < index.first_parts[spot + 1] && squared < squared_reach; ++i) {
                std::size_t place = full() ? found - 1 : found++;
                for (; place > 0 && list[place - 1].squared_distance > squared; --place)
                    list[place] = list[place - 1];
                list[place] = {squared, index.parts[i].second};
                if (full()) squared_reach = list.back().squared_distance;
            }
            return true;
        }
    };
};

PointTree::PointTree(std::span<const Point> points) : index_(std::make_unique<Index>()) {
    build(points);
}

PointTree::~PointTree() = default;

void PointTree::build(std::span<const Point> points) {
    auto& [parts, spots, first_parts, tree] = *index_;
    parts.clear();
    for (std::uint32_t part = 0; part < points.size(); ++part) {
        const auto [x, y, z] = points[part];
        if (std::isfinite(x + y + z)) parts.push_back({{x, y, z}, part});
    }
    std::sort(parts.begin(), parts.end());
    spots.clear();
    first_parts.clear();
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
        if (i > 0 && parts[i].first == spots.back()) continue;
        spots.push_back(parts[i].first);
        first_parts.push_back(i);
    }
    first_parts.push_back(parts.size());
    tree.buildIndex();
}

std::size_t PointTree::size() const {
    return index_->parts.size();
}

std::span<PointTree::Neighbour> PointTree::find(const Point& at, double squared_reach,
                                                std::span<Neighbour> nearest) const {
    Index::Nearest search{*index_, squared_reach, nearest};
    index_->tree.findNeighbors(search, Index::Coordinates{at.x, at.y, at.z}.data(), {});
    return nearest.first(search.found);
}

}  // namespace claret
