#include "features/neighbourhood_words.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace claret {
namespace {

constexpr std::size_t readable_bytes = 150;

std::vector<std::string> label_conditions(std::span<const double> row, const UserColumns& given) {
    std::vector<std::string> conditions;
    for (std::size_t index = 0; index < given.size(); ++index) {
        const Column& column = given.columns()[index];
        if (column.labelling && !std::isnan(row[index]))
            conditions.push_back(column.name + '=' + value_words(column, row[index]));
    }
    return conditions;
}

Heading opposite(Heading heading) {
    if (heading == Heading::undirected) return heading;
    return heading == Heading::forward ? Heading::backward : Heading::forward;
}

}  // namespace

NeighbourhoodWords::NeighbourhoodWords(const Pattern& pattern, const Schema& schema, int depths)
    : graph_(pattern.graph()), schema_(schema) {
    chains_.measure(pattern, schema, 0);
    hasher_.start(graph_, chains_, schema);
    for (int depth = 0; depth < depths; ++depth) {
        if (depth > 0) hasher_.deepen(graph_);
        signatures_.emplace_back(hasher_.of_parts().begin(), hasher_.of_parts().end());
    }
}

void NeighbourhoodWords::list_links() {
    links_.resize(chains_.part_count());
    for (std::uint32_t part = 0; part < links_.size(); ++part) {
        for (auto [arc, end] = arcs_of(graph_, part); arc < end; ++arc) {
            const std::uint32_t target = arc_target(graph_, arc);
            links_[part].push_back({arc, target, schema_.directed ? Heading::forward : Heading::undirected});
            if (schema_.directed && target != part) links_[target].push_back({arc, part, Heading::backward});
        }
    }
}

std::string NeighbourhoodWords::label_words(std::uint32_t part, bool bracketed) const {
    return part_words(label_conditions(chains_.part_row(part), schema_.parts), bracketed);
}

const std::vector<NeighbourhoodWords::Branch>& NeighbourhoodWords::branches(std::uint32_t part, int depth) {
    const auto [entry, is_new] = branches_.try_emplace({part, depth});
    if (!is_new) return entry->second;
    std::map<std::pair<std::string, std::uint64_t>, Branch> sorted;
    for (const Link& link : links_[part]) {
        const std::string words =
            relation_words(label_conditions(chains_.arc_row(link.arc), schema_.relations), link.heading) +
            ' ' + (link.neighbour == part ? "itself" : label_words(link.neighbour, true));
        const std::uint64_t beyond = signatures_[depth - 1][link.neighbour];
        ++sorted.try_emplace({words, beyond}, Branch{link, words, 0}).first->second.count;
    }
    for (auto& [key, branch] : sorted) entry->second.push_back(std::move(branch));
    return entry->second;
}

void NeighbourhoodWords::append_branches(std::uint32_t part, int depth, const Link* way_back,
                                         std::string& words) {
    if (depth == 0) return;
    const auto leads_back = [&](const Link& link) {
        return way_back != nullptr && link.neighbour != part && link.heading == way_back->heading &&
               hasher_.arc_labels()[link.arc] == hasher_.arc_labels()[way_back->arc] &&
               signatures_[depth - 1][link.neighbour] == signatures_[depth - 1][way_back->neighbour];
    };
    bool opened = false;
    for (const Branch& branch : branches(part, depth)) {
        if (words.size() > readable_bytes) return;
        const std::size_t count = branch.count - (leads_back(branch.link) ? 1 : 0);
        if (count == 0) continue;
        words += std::exchange(opened, true) ? " | " : " {";
        words += count > 1 ? fmt::format("{}x {}", count, branch.words) : branch.words;
        const Link back{branch.link.arc, part, opposite(branch.link.heading)};
        if (branch.link.neighbour != part) append_branches(branch.link.neighbour, depth - 1, &back, words);
    }
    if (opened) words += '}';
}

std::string NeighbourhoodWords::of(std::uint32_t part, int depth) {
    if (links_.empty()) list_links();
    if (depth > 0 && links_[part].empty()) return label_words(part, true) + " {no relations}";
    std::string fitting;
    for (int shown = std::min(depth, 1); shown <= depth; ++shown) {
        std::string words = label_words(part, depth > 0);
        append_branches(part, shown, nullptr, words);
        if (words.size() > readable_bytes) {
            words.resize(readable_bytes);
            return (fitting.empty() ? words.substr(0, utf8_prefix_length(words)) : fitting) + " ...";
        }
        fitting = std::move(words);
    }
    return fitting;
}

}  // namespace claret
