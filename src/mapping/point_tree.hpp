#pragma once

#include <array>
#include <span>
#include <vector>

#include "partition/geometry.hpp"

namespace claret {

/// A k-d tree over the parts that have a position.
class PointTree {
public:
    struct Neighbour {
        double squared_distance;
        std::uint32_t part;
    };

    void build(std::span<const Point> points);
    std::size_t size() const { return entries_.size(); }

    /// Fills the front of `nearest` with the nearest parts within that distance, nearest first, and returns
    /// it.
    std::span<Neighbour> find(const Point& at, double squared_reach, std::span<Neighbour> nearest) const;

private:
    struct Entry {
        Point at;
        std::uint32_t part;
        int axis;  // along which it divides its range, if it is the middle of one; -1 if all there coincide
    };
    struct Search;

    std::vector<Entry> entries_;

    static void divide(std::span<Entry> range);
};

}  // namespace claret
