#include "claret/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "claret/error.hpp"
#include "pattern/special_attributes.hpp"

namespace claret {
namespace {

constexpr double largest_coordinate = 1e100;  // so that products of three offsets stay finite

void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
    if (count >= limit) throw InputError(fmt::format("more than {} {}, which is the limit", limit, what));
}

template <class Columns>
void set_cell(Columns& columns, std::uint32_t owner, std::string_view name, Value&& value) {
    const double* number = std::get_if<double>(&value);
    if (number != nullptr ? !std::isfinite(*number) : category_of(value) == lost_in_decoding) return;
    auto column = columns.find(name);
    if (column == columns.end()) {
        check_limit(columns.size(), max_attributes, "attributes");
        column = columns.try_emplace(std::string(name)).first;
    } else if (const Value& first = column->second.front().value;
               std::holds_alternative<double>(first) != (number != nullptr)) {
        throw InputError(
            fmt::format(R"(attribute "{}" is a number ({}) in one place and text ("{}") in another)", name,
                        number != nullptr ? *number : std::get<double>(first),
                        category_of(number != nullptr ? first : value)));
    }
    column->second.push_back({owner, std::move(value)});
}

template <class Columns>
std::vector<Attribute> sorted_attributes(Columns& columns) {
    std::vector<Attribute> attributes;
    attributes.reserve(columns.size());
    for (auto& [name, cells] : columns) {
        const auto by_owner = [](const auto& a, const auto& b) { return a.owner < b.owner; };
        const auto same_owner = [](const auto& a, const auto& b) { return a.owner == b.owner; };
        if (!std::is_sorted(cells.begin(), cells.end(), by_owner)) {
            std::stable_sort(cells.begin(), cells.end(), by_owner);
        }
        cells.erase(cells.begin(), std::unique(cells.rbegin(), cells.rend(), same_owner).base());
        attributes.push_back({name, std::move(cells)});
    }
    return attributes;
}

Graph graph_of(std::span<const Relation> relations, std::size_t part_count) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;
    std::vector<Arc> arcs;
    ends.reserve(2 * relations.size());
    arcs.reserve(2 * relations.size());
    for (std::uint32_t index = 0; index < relations.size(); ++index) {
        const Relation& relation = relations[index];
        ends.emplace_back(relation.source, relation.target);
        if (!relation.directed && relation.source != relation.target) {
            ends.emplace_back(relation.target, relation.source);
        }
        arcs.resize(ends.size(), {index});
    }
    return {boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(),
            static_cast<std::uint32_t>(part_count)};
}

}  // namespace

std::string_view category_of(const Value& value) {
    if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    return std::get<std::string>(value);
}

std::string Pattern::place() const {
    if (origin.empty()) return name.empty() ? "a pattern" : fmt::format(R"(pattern "{}")", name);
    return name.empty() ? origin : fmt::format(R"({} (pattern "{}"))", origin, name);
}

std::uint32_t PatternBuilder::add_part(std::string id) {
    check_limit(pattern_.ids_.size(), max_parts, "parts");
    pattern_.ids_.push_back(std::move(id));
    return pattern_.ids_.size() - 1;
}

std::uint32_t PatternBuilder::add_relation(std::uint32_t source, std::uint32_t target, bool directed) {
    check_limit(pattern_.relations_.size(), max_relations, "relations");
    if (std::max(source, target) >= pattern_.ids_.size())
        throw InputError("a relation leads to an unknown part");
    pattern_.relations_.push_back({source, target, directed});
    return pattern_.relations_.size() - 1;
}

void PatternBuilder::set_part_attribute(std::uint32_t part, std::string_view name, Value value) {
    if (part >= pattern_.ids_.size()) throw InputError("an attribute belongs to an unknown part");
    const double* number = std::get_if<double>(&value);
    if (number != nullptr && std::isfinite(*number) && std::abs(*number) > largest_coordinate &&
        is_coordinate(name)) {
        throw InputError(fmt::format("part {} has {} = {}; coordinates are limited to {}",
                                     pattern_.ids_[part], name, *number, largest_coordinate));
    }
    set_cell(part_columns_, part, name, std::move(value));
}

void PatternBuilder::set_relation_attribute(std::uint32_t relation, std::string_view name, Value value) {
    if (relation >= pattern_.relations_.size())
        throw InputError("an attribute belongs to an unknown relation");
    set_cell(relation_columns_, relation, name, std::move(value));
}

Pattern PatternBuilder::build() && {
    pattern_.part_attributes_ = sorted_attributes(part_columns_);
    pattern_.relation_attributes_ = sorted_attributes(relation_columns_);
    pattern_.graph_ = graph_of(pattern_.relations_, pattern_.ids_.size());
    return std::move(pattern_);
}

}  // namespace claret
