#include "mapping/outline.hpp"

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
    const auto for_each_end = [&](const auto& visit) {
        for (std::uint32_t part = 0; part < size(); ++part) {
            for (auto [arc, end] = arcs_of(graph, part); arc < end; ++arc) {
                const Marks of_arc{arc_labels[arc], arc_identities[arc]};
                visit(part, {arc_target(graph, arc), scrambled(of_arc, 1)});
                visit(arc_target(graph, arc), {part, scrambled(of_arc, 2)});
            }
        }
    };
    const auto join = [&](std::uint32_t part, std::span<const Link> ends, std::vector<Link>& links) {
        Marks& sum = ends[0].to == part ? marks[part] : links.emplace_back(Link{ends[0].to, {}}).marks;
        for (const Link& end : ends) add_marks(sum, end.marks);
    };
    links_.build<Link>(size(), for_each_end, join);
}

}  // namespace claret
