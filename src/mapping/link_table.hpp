#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace claret {

inline constexpr std::uint32_t no_part = UINT32_MAX;

/// For each part one Link to each neighbour, however many relations join the two and whichever way they run.
/// A Link names the neighbour in its member `to`.
template <class Link>
class LinkTable {
public:
    /// `for_each_end(visit)` calls `visit(part, end)` for the ends of all relations; an End has a `to` and an
    /// order that starts with it. `join(part, ends, links)` gets those that lead to one neighbour, and may
    /// append a link for them.
    template <class End, class ForEachEnd, class Join>
    void build(std::uint32_t parts, const ForEachEnd& for_each_end, const Join& join) {
        thread_local std::vector<End> ends;
        thread_local std::vector<std::uint32_t> next;
        next.assign(parts + 1, 0);
        for_each_end([&](std::uint32_t part, const End&) { ++next[part + 1]; });
        std::partial_sum(next.begin(), next.end(), next.begin());
        ends.resize(next.back());
        for_each_end([&](std::uint32_t part, const End& end) { ends[next[part]++] = end; });

        links_.clear();
        links_.reserve(ends.size() / 2);
        starts_.assign(parts + 1, 0);
        auto first = ends.begin();
        for (std::uint32_t part = 0; part < parts; ++part) {
            const auto last = ends.begin() + next[part];
            std::sort(first, last);
            while (first != last) {
                const auto beyond =
                    std::find_if(first, last, [&](const End& end) { return end.to != first->to; });
                join(part, std::span<const End>(first, beyond), links_);
                first = beyond;
            }
            starts_[part + 1] = links_.size();
        }
    }

    std::uint32_t part_count() const { return starts_.size() - 1; }
    /// Those of the first part, then of the second, and so on.
    std::span<Link> all() { return links_; }
    std::span<const Link> all() const { return links_; }
    /// Sorted by neighbour.
    std::span<const Link> of(std::uint32_t part) const {
        return {links_.data() + starts_[part], links_.data() + starts_[part + 1]};
    }
    /// Null if no relation joins the two.
    const Link* between(std::uint32_t part, std::uint32_t other) const {
        std::span<const Link> links = of(part);
        while (links.size() > 8) {
            const std::size_t half = links.size() / 2;
            links = links[half].to <= other ? links.subspan(half) : links.first(half);
        }
        // A scan without branches is faster over so few.
        const Link* found = nullptr;
        for (const Link& link : links) found = link.to == other ? &link : found;
        return found;
    }

private:
    std::vector<std::uint32_t> starts_{0};
    std::vector<Link> links_;
};

}  // namespace claret
