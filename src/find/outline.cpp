#include "find/outline.hpp"

#include <numeric>

namespace claret::find {

Outline::Outline(const Pattern& pattern, const Schema& schema)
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

void Outline::join(const Pattern& pattern) {
    constexpr std::uint32_t against_direction = no_part;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> ends;
    ends.reserve(2 * relation_count_);
    for (std::uint32_t index = 0; index < relation_count_; ++index) {
        const auto [source, target, directed] = pattern.relations()[index];
        ends.emplace_back(std::uint64_t{source} << 32U | target, index);
        if (source != target)
            ends.emplace_back(std::uint64_t{target} << 32U | source, directed ? against_direction : index);
    }
    std::ranges::sort(ends);
    starts_.assign(pattern.part_count() + 1, 0);
    links_.reserve(ends.size());
    arcs_.reserve(ends.size());
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const auto [pair, relation] = ends[i];
        if (i == 0 || pair != ends[i - 1].first) {
            links_.push_back(
                {static_cast<std::uint32_t>(pair), static_cast<std::uint32_t>(arcs_.size()), 0, 0});
            ++starts_[(pair >> 32U) + 1];
        }
        if (relation == against_direction) continue;
        arcs_.push_back(relation);
        ++links_.back().arc_count;
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    // Going through the links in order meets each part's incoming ones in the order of its own.
    std::vector<std::uint32_t> next = starts_;
    for (Link& link : links_) link.reverse = next[link.to]++;
}

}  // namespace claret::find
