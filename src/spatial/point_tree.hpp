#pragma once

#include <memory>
#include <span>

#include "partition/geometry.hpp"

namespace claret {

/// A k-d tree over the parts that have a position.
class PointTree {
public:
    struct Neighbour {
        double squared_distance;
        std::uint32_t part;
    };

    explicit PointTree(std::span<const Point> points = {});
    ~PointTree();

    /// Replaces the points, and reuses the memory.
    void build(std::span<const Point> points);
    std::size_t size() const;

    /// Fills the front of `nearest` with the nearest parts within reach, nearest first, and returns it.
    std::span<Neighbour> find(const Point& at, double squared_reach, std::span<Neighbour> nearest) const;

private:
    struct Index;
    std::unique_ptr<Index> index_;
};

}  // namespace claret
