#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mapping/link_table.hpp"
#include "partition/chains.hpp"

namespace claret {

/// A hash of labels alone, and one of all attributes and the position.
struct Marks {
    std::uint64_t label = 0, identity = 0;

    bool operator==(const Marks&) const = default;
};

/// All relations between a part and one other, in either direction.
struct Link {
    std::uint32_t to;
    Marks marks;

    bool operator<(const Link& other) const { return to < other.to; }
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
    std::size_t link_count() const { return links_.all().size(); }
    std::span<const Link> links_of(std::uint32_t part) const { return links_.of(part); }
    const Link* link_between(std::uint32_t part, std::uint32_t other) const {
        return links_.between(part, other);
    }

private:
    void draw_links(const Graph& graph, std::span<const std::uint64_t> arc_labels,
                    std::span<const std::uint64_t> arc_identities);

    LinkTable<Link> links_;
};

}  // namespace claret
