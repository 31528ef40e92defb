#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partition/chains.hpp"

namespace claret {

/// A hash of labels alone, and one of all attributes and the position.
struct Marks {
    std::uint64_t label = 0, identity = 0;

    bool operator==(const Marks&) const = default;
};

/// All relations between a part and one other, in either direction.
struct Link {
    std::uint32_t part;
    Marks marks;
};

/// What mapping needs of a pattern beyond its footprint.
struct Outline {
    static constexpr int key_depths = 8;

    Placement placement;
    std::vector<std::uint64_t> labels;
    std::vector<Marks> marks;  ///< Of each part with its loops.
    /// One byte of each part's signature for each depth, depth 0 highest. The longer the start that two keys
    /// share, the further the parts' surroundings agree.
    std::vector<std::uint64_t> keys;
    Marks whole;  ///< Equal for renumbered copies.

    /// `chains` were measured from `pattern`.
    void draw(const Pattern& pattern, const Chains& chains, const Schema& schema);

    std::uint32_t size() const { return labels.size(); }
    /// Each link counts at both its ends.
    std::size_t link_count() const { return links_.size(); }
    /// Sorted by the other part.
    std::span<const Link> links_of(std::uint32_t part) const {
        return {links_.data() + first_links_[part], links_.data() + first_links_[part + 1]};
    }
    /// Null if no relation joins the two.
    const Link* link_between(std::uint32_t part, std::uint32_t other) const {
        std::span<const Link> links = links_of(part);
        while (links.size() > 8) {
            const std::size_t half = links.size() / 2;
            links = links[half].part <= other ? links.subspan(half) : links.first(half);
        }
        const Link* found = nullptr;
        for (const Link& link : links) found = link.part == other ? &link : found;
        return found;
    }

private:
    void draw_links(const Graph& graph, std::span<const std::uint64_t> arc_labels,
                    std::span<const std::uint64_t> arc_identities);

    std::vector<std::uint32_t> first_links_;
    std::vector<Link> links_;
};

}  // namespace claret
