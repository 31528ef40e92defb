#include "mapping/outline.hpp"

#include <algorithm>
#include <numeric>

#include "partition/signatures.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

void add_marks(Marks& sum, const Marks& marks) {
    sum.label += marks.label;
    sum.identity += marks.identity;
}

Marks scrambled(const Marks& marks, std::uint64_t salt) {
    return {scramble(marks.label + salt), scramble(marks.identity + salt)};
}

}  // namespace

void Outline::draw(const Pattern& pattern, const Chains& chains, const Schema& schema) {
    thread_local Signatures signatures, identities;
    const Graph& graph = pattern.graph();
    signatures.start(graph, chains, schema);
    identities.start(graph, chains, schema, Signatures::everything);
    placement = chains.placement();
    labels.assign(signatures.of_parts().begin(), signatures.of_parts().end());
    marks.resize(size());
    for (std::uint32_t part = 0; part < size(); ++part)
        marks[part] = {labels[part], identities.of_parts()[part]};
    draw_links(graph, signatures.arc_labels(), identities.arc_labels());

    keys.assign(size(), 0);
    for (int depth = 0; depth < key_depths; ++depth) {
        if (depth > 0) signatures.deepen(graph);
        for (std::uint32_t part = 0; part < size(); ++part)
            keys[part] = keys[part] << 8U | signatures.of_parts()[part] >> 56U;
    }
    whole = {};
    for (std::uint32_t part = 0; part < size(); ++part)
        add_marks(whole, scrambled(marks[part], signatures.of_parts()[part]));
}

void Outline::draw_links(const Graph& graph, std::span<const std::uint64_t> arc_labels,
                         std::span<const std::uint64_t> arc_identities) {
    thread_local std::vector<Link> ends;
    thread_local std::vector<std::uint32_t> next;
    const auto for_each_end = [&](const auto& visit) {
        for (std::uint32_t part = 0; part < size(); ++part) {
            for (auto [arc, end] = arcs_of(graph, part); arc < end; ++arc) {
                visit(part, arc_target(graph, arc), arc, 1);
                visit(arc_target(graph, arc), part, arc, 2);
            }
        }
    };
    next.assign(size() + 1, 0);
    for_each_end([&](std::uint32_t part, auto...) { ++next[part + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    ends.resize(next.back());
    for_each_end([&](std::uint32_t part, std::uint32_t other, std::uint32_t arc, std::uint64_t direction) {
        ends[next[part]++] = {other, scrambled({arc_labels[arc], arc_identities[arc]}, direction)};
    });

    links_.clear();
    links_.reserve(boost::num_edges(graph));
    first_links_.assign(size() + 1, 0);
    for (std::uint32_t part = 0; part < size(); ++part) {
        const std::span own(ends.data() + (part == 0 ? 0 : next[part - 1]), ends.data() + next[part]);
        std::ranges::sort(own, {}, &Link::part);
        for (const Link& end : own) {
            if (end.part == part) {
                add_marks(marks[part], end.marks);
            } else if (links_.size() > first_links_[part] && links_.back().part == end.part) {
                add_marks(links_.back().marks, end.marks);
            } else {
                links_.push_back(end);
            }
        }
        first_links_[part + 1] = links_.size();
    }
}

}  // namespace claret
