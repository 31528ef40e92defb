#pragma once

#include <span>
#include <vector>

#include "mapping/link_table.hpp"
#include "partition/schema.hpp"

namespace claret::find {

/// For each learned part its part in the scene, or no_part.
using Images = std::vector<std::uint32_t>;

/// Attribute values by column of the schema. NaN is missing.
using Row = std::span<const double>;

/// All that joins a part to one neighbour, or to itself. Both ends have a link, whichever way the arcs run.
struct Link {
    std::uint32_t to;
    std::uint32_t first_arc, arc_count;  ///< Those that lead to `to`, which may be none.
    std::uint32_t reverse;
};

/// A pattern as the searches read it.
class SearchGraph {
public:
    SearchGraph() = default;
    SearchGraph(const Pattern& pattern, const Schema& schema);

    std::uint32_t size() const { return links_.part_count(); }
    std::size_t relation_count() const { return relation_count_; }
    Row part(std::uint32_t index) const { return Row(parts_).subspan(index * part_width_, part_width_); }
    Row relation(std::uint32_t index) const {
        return Row(relations_).subspan(index * relation_width_, relation_width_);
    }

    /// Sorted by neighbour.
    std::span<const Link> links(std::uint32_t part) const { return links_.of(part); }
    /// Null if the two are not joined.
    const Link* link(std::uint32_t from, std::uint32_t to) const { return links_.between(from, to); }
    const Link& reverse(const Link& link) const { return links_.all()[link.reverse]; }
    /// The relation of each arc.
    std::span<const std::uint32_t> arcs(const Link& link) const {
        return {arcs_.data() + link.first_arc, link.arc_count};
    }

    /// Offsets from the centre, NaN for a part without a position. Empty if no part has one.
    const std::vector<Point>& points() const { return points_; }
    double radius() const { return radius_; }

private:
    void join(const Pattern& pattern);

    std::size_t part_width_ = 0, relation_width_ = 0, relation_count_ = 0;
    std::vector<double> parts_, relations_;
    std::vector<std::uint32_t> arcs_;
    LinkTable<Link> links_;
    std::vector<Point> points_;
    double radius_ = 0;
};

/// Where one learned pattern was found.
struct Place {
    std::uint32_t learned = 0;
    double score = 0;
    Images images;
};

/// All images share one array, because an exact search may list very many places.
struct Places {
    struct Entry {
        std::uint32_t learned;
        double score;
        std::size_t first_image;
    };
    std::vector<Entry> list;
    Images images;
    bool truncated = false;

    void add(std::uint32_t learned, double score, std::span<const std::uint32_t> its_images) {
        list.push_back({learned, score, images.size()});
        images.append_range(its_images);
    }
};

}  // namespace claret::find
