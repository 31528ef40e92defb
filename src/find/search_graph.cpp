#include "find/search_graph.hpp"

#include <limits>

namespace claret::find {

SearchGraph::SearchGraph(const Pattern& pattern, const Schema& schema)
    : part_width_(schema.parts.size()),
      relation_width_(schema.relations.size()),
      relation_count_(pattern.relations().size()),
      parts_(pattern.part_count() * part_width_, std::numeric_limits<double>::quiet_NaN()),
      relations_(relation_count_ * relation_width_, std::numeric_limits<double>::quiet_NaN()) {
    schema.parts.fill(pattern, pattern.part_attributes(), parts_.data(), part_width_);
    schema.relations.fill(pattern, pattern.relation_attributes(), relations_.data(), relation_width_);
    join(pattern);
    if (schema.space.dimensions == 0) return;
    Space unscaled = schema.space;
    unscaled.invariance = {};
    Placement placement;
    placement.read(pattern, unscaled);
    if (placement.has_positions) points_ = std::move(placement.points);
    radius_ = placement.radius;
}

void SearchGraph::join(const Pattern& pattern) {
    constexpr std::uint32_t against_direction = no_part;
    struct End {
        std::uint32_t to, relation;

        bool operator<(const End& other) const {
            return std::tie(to, relation) < std::tie(other.to, other.relation);
        }
    };
    const auto for_each_end = [&](const auto& visit) {
        for (std::uint32_t index = 0; index < relation_count_; ++index) {
            const auto [source, target, directed] = pattern.relations()[index];
            visit(source, {target, index});
            if (source != target) visit(target, {source, directed ? against_direction : index});
        }
    };
    const auto add_link = [&](std::uint32_t, std::span<const End> ends, std::vector<Link>& links) {
        const std::uint32_t first_arc = arcs_.size();
        for (const End& end : ends) {
            if (end.relation != against_direction) arcs_.push_back(end.relation);
        }
        links.push_back({ends[0].to, first_arc, static_cast<std::uint32_t>(arcs_.size()) - first_arc, 0});
    };
    arcs_.reserve(2 * relation_count_);
    links_.build<End>(pattern.part_count(), for_each_end, add_link);
    const auto index_of = [&](const Link& each) { return &each - links_.all().data(); };
    for (std::uint32_t part = 0; part < size(); ++part) {
        for (const Link& outward : links(part))
            links_.all()[index_of(*link(outward.to, part))].reverse = index_of(outward);
    }
}

}  // namespace claret::find
