#pragma once

#include <array>
#include <compare>

#include "find/search_graph.hpp"

namespace claret::find {

/// The columns that every part, and every relation, of a learned pattern has. Only these can label its
/// chains, because an attribute that it lacks may have any value in the scene.
struct SharedColumns {
    std::vector<std::uint32_t> of_parts, of_relations;

    SharedColumns(const SearchGraph& learned, const Schema& schema);
    auto operator<=>(const SharedColumns&) const = default;
};

inline constexpr std::size_t longest_counted_chain = 5;

/// The chains that start at one part: for each length, which of 64 kinds occur once, and which twice.
using ChainMarks = std::array<std::uint64_t, 2 * (longest_counted_chain + 1)>;

/// Every chain of a pattern, counted by length and by a hash of its labels. An occurrence takes distinct
/// chains to distinct chains with the same labels, so a scene has at least the counts of all that it
/// contains, and hashes that collide only add counts on both sides. A dense pattern gets shorter chains,
/// never capped counts.
class ChainCounts {
public:
    static constexpr std::size_t kinds_per_length = 256;

    ChainCounts(const SearchGraph& graph, const SharedColumns& columns);

    /// Shorter chains first.
    const std::vector<std::uint32_t>& counts() const { return counts_; }
    const std::vector<ChainMarks>& marks() const { return marks_; }

private:
    std::vector<std::uint32_t> counts_;
    std::vector<ChainMarks> marks_;
};

/// The chains that a scene needs in order to contain one learned pattern.
class ChainNeeds {
public:
    ChainNeeds() = default;
    explicit ChainNeeds(const ChainCounts& learned);

    bool met_by(const ChainCounts& scene) const {
        const std::vector<std::uint32_t>& held = scene.counts();
        return std::ranges::all_of(needs_, [&](const Need& need) {
            return need.kind >= held.size() || held[need.kind] >= need.count;
        });
    }

    /// Whether enough chains start at a part of the scene for it to stand for a learned part.
    bool met_at(std::uint32_t learned_part, const ChainCounts& scene, std::uint32_t scene_part) const {
        const ChainMarks &needed = marks_[learned_part], &held = scene.marks()[scene_part];
        std::uint64_t lacking = 0;
        for (std::size_t i = 0; i < needed.size(); ++i) lacking |= needed[i] & ~held[i];
        return lacking == 0;
    }

private:
    struct Need {
        std::uint32_t kind, count;
    };
    std::vector<Need> needs_;
    std::vector<ChainMarks> marks_;
};

/// Hashes the values in some columns of a row.
std::uint64_t label_of(Row row, const std::vector<std::uint32_t>& columns);

}  // namespace claret::find
