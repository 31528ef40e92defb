#include "features/neighbourhood_words.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace claret {
namespace {

constexpr std::size_t readable_bytes = 150;

std::vector<std::string> label_conditions(std::span<const double> row, const UserColumns& given,
                                          std::span<const double> left_out = {}) {
    std::vector<std::string> conditions;
    for (std::size_t index = 0; index < std::min(given.size(), row.size()); ++index) {
        const Column& column = given.columns()[index];
        if (column.labelling && !std::isnan(row[index]) && (left_out.empty() || std::isnan(left_out[index])))
            conditions.push_back(column.name + '=' + value_words(column, row[index]));
    }
    return conditions;
}

/// An empty row stands for no part or relation at all.
void keep_shared(std::vector<double>& shared, std::span<const double> row) {
    if (shared.empty()) shared.assign(row.begin(), row.end());
    for (std::size_t index = 0; index < row.size(); ++index) {
        if (shared[index] != row[index]) shared[index] = NAN;
    }
}

std::string cut_to_fit(std::string words) {
    if (words.size() <= readable_bytes) return words;
    words.resize(readable_bytes);
    return words.substr(0, utf8_prefix_length(words)) + " ...";
}

/// A lone attribute reads best in its place, so `shared` is then emptied.
std::string shared_words(std::string_view owners, std::vector<double>& shared, const UserColumns& given) {
    if (std::ranges::count(given.columns(), true, &Column::labelling) < 2) shared.clear();
    const std::vector<std::string> conditions = label_conditions(shared, given);
    return conditions.empty()
               ? ""
               : fmt::format(" [all {}: {}]", owners, cut_to_fit(part_words(conditions, false)));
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

const NeighbourhoodWords::Shared& NeighbourhoodWords::shared_within(std::uint32_t part, int depth) {
    const auto [entry, is_new] = shared_.try_emplace({part, depth});
    Shared& shared = entry->second;
    if (!is_new) return shared;
    keep_shared(shared.of_parts, chains_.part_row(part));
    if (depth == 0) return shared;
    for (const Link& link : links_[part]) {
        const Shared& beyond = shared_within(link.neighbour, depth - 1);
        keep_shared(shared.of_parts, beyond.of_parts);
        keep_shared(shared.of_relations, beyond.of_relations);
        keep_shared(shared.of_relations, chains_.arc_row(link.arc));
    }
    return shared;
}

std::string NeighbourhoodWords::label_words(std::uint32_t part, const Shared& shared, bool bracketed) const {
    return part_words(label_conditions(chains_.part_row(part), schema_.parts, shared.of_parts), bracketed);
}

std::string NeighbourhoodWords::link_words(std::uint32_t part, const Link& link, const Shared& shared) const {
    return relation_words(label_conditions(chains_.arc_row(link.arc), schema_.relations, shared.of_relations),
                          link.heading) +
           ' ' + (link.neighbour == part ? "itself" : label_words(link.neighbour, shared, true));
}

const std::vector<NeighbourhoodWords::Branch>& NeighbourhoodWords::branches(std::uint32_t part, int depth) {
    const auto [entry, is_new] = branches_.try_emplace({part, depth});
    if (!is_new) return entry->second;
    std::map<std::pair<std::string, std::uint64_t>, Branch> sorted;
    for (const Link& link : links_[part]) {
        const std::uint64_t beyond = signatures_[depth - 1][link.neighbour];
        ++sorted.try_emplace({link_words(part, link, {}), beyond}, Branch{link, 0}).first->second.count;
    }
    for (const auto& [key, branch] : sorted) entry->second.push_back(branch);
    return entry->second;
}

void NeighbourhoodWords::append_branches(std::uint32_t part, int depth, const Link* way_back,
                                         const Shared& shared, std::string& words) {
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
        if (count > 1) words += fmt::format("{}x ", count);
        words += link_words(part, branch.link, shared);
        const Link back{branch.link.arc, part, opposite(branch.link.heading)};
        if (branch.link.neighbour != part)
            append_branches(branch.link.neighbour, depth - 1, &back, shared, words);
    }
    if (opened) words += '}';
}

std::string NeighbourhoodWords::of(std::uint32_t part, int depth) {
    if (links_.empty()) list_links();
    if (depth == 0) return cut_to_fit(label_words(part, {}, false));
    if (links_[part].empty()) return label_words(part, {}, true) + " {no relations}";
    Shared shared = shared_within(part, depth);
    const std::string ending = shared_words("parts", shared.of_parts, schema_.parts) +
                               shared_words("relations", shared.of_relations, schema_.relations);
    std::string fitting;
    for (int shown = 1; shown <= depth; ++shown) {
        std::string words = label_words(part, shared, true);
        append_branches(part, shown, nullptr, shared, words);
        if (words.size() > readable_bytes)
            return (fitting.empty() ? cut_to_fit(words) : fitting.append(" ...")).append(ending);
        fitting = std::move(words);
    }
    return fitting + ending;
}

}  // namespace claret
