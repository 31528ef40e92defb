#include "features/chain_words.hpp"

#include <fmt/format.h>

#include <limits>
#include <map>
#include <optional>

#include "features/wording.hpp"

namespace claret {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// What the tests on one attribute, at one position in the chain, leave open.
struct Range {
    double above = -unbounded, at_most = unbounded;
    std::optional<double> equal;
    std::set<double> unequal;

    void narrow(const Node& test, bool passed) {
        if (test.kind == Node::equal) {
            if (passed) equal = test.value;
            if (!passed) unequal.insert(test.value);
        } else if (passed) {
            at_most = std::min(at_most, test.value);
        } else {
            above = std::max(above, test.value);
        }
    }
};

std::string category_condition(const Column& column, const Range& range) {
    if (range.equal) return column.name + '=' + value_words(column, *range.equal);
    std::set<std::string> names;
    for (const double code : range.unequal) names.insert(value_words(column, code));
    return fmt::format("{}!={}", column.name, fmt::join(names, "/"));
}

/// Empty if the range says no more than `least`, which holds of every such chain.
std::string whole_condition(const Column& column, const Range& range, double least) {
    const double low = std::max(std::floor(range.above) + 1, least), high = std::floor(range.at_most);
    const std::string from = value_words(column, low), to = value_words(column, high);
    if (high == unbounded) return low == least ? "" : column.name + ">=" + from;
    if (low == high) return column.name + '=' + to;
    return low == least ? column.name + "<=" + to : fmt::format("{}={}..{}", column.name, from, to);
}

std::string real_condition(const Column& column, const Range& range) {
    if (range.at_most == unbounded) return column.name + '>' + value_words(column, range.above);
    if (range.above == -unbounded) return column.name + "<=" + value_words(column, range.at_most);
    int digits = 3;
    while (digits < std::numeric_limits<double>::max_digits10 &&
           value_words(column, range.above, digits) == value_words(column, range.at_most, digits))
        ++digits;
    return fmt::format("{}={}..{}", column.name, value_words(column, range.above, digits),
                       value_words(column, range.at_most, digits));
}

std::string given_condition(const Column& column, const Range& range) {
    if (column.categorical) return category_condition(column, range);
    const std::string words =
        column.whole ? whole_condition(column, range, -unbounded) : real_condition(column, range);
    return column.gaps && range.at_most == unbounded ? words + " or missing" : words;
}

/// A place along a chain: part 0, relation 1, part 1 and so on.
struct Position {
    int step, steps;
    bool directed;

    int least_arcs_in() const { return step > 0 ? 1 : 0; }
    int least_arcs_out() const { return (step < steps ? 1 : 0) + (directed ? 0 : least_arcs_in()); }
};

std::string derived_condition(const Column& column, const Range& range, const Position& position) {
    if (column.name == "degree") return whole_condition(column, range, position.least_arcs_out());
    if (column.name == "in-degree") return whole_condition(column, range, position.least_arcs_in());
    if (column.name != "ring") return real_condition(column, range);
    return range.above >= RingFinder::no_ring - 1 ? "ring=none" : whole_condition(column, range, 1);
}

}  // namespace

ChainWords::ChainWords(const ModelParts& model) : model_(model), parents_(model.partitions.nodes().size()) {
    for (std::uint32_t index = 0; index < parents_.size(); ++index) {
        const Node& node = model.partitions.nodes()[index];
        if (node.kind == Node::leaf) continue;
        parents_[node.child] = index;
        if (node.kind != Node::extension) parents_[node.child + 1] = index;
    }
}

std::string ChainWords::of(std::uint32_t partition) const {
    const Partitions& partitions = model_.partitions;
    const Schema& schema = model_.settings.schema;
    const int steps = partitions.relations(partition);
    std::vector<std::map<std::pair<Scope, std::uint16_t>, Range>> ranges(steps + 1);
    for (std::uint32_t node = partition; parents_[node] != 0; node = parents_[node]) {
        const Node& test = partitions.nodes()[parents_[node]];
        if (test.kind == Node::extension) continue;
        ranges[partitions.relations(node)][{test.scope, test.column}].narrow(test, node == test.child);
    }

    const std::array<std::size_t, 3> given_columns{schema.parts.size(), schema.relations.size(), 0};
    std::string words;
    for (int step = 0; step <= steps; ++step) {
        std::vector<std::string> of_part, of_relation;
        for (const auto& [attribute, range] : ranges[step]) {
            const auto [scope, index] = attribute;
            const Column& column = model_.columns[scope][index];
            std::string condition = index < given_columns[scope]
                                        ? given_condition(column, range)
                                        : derived_condition(column, range, {step, steps, schema.directed});
            if (!condition.empty())
                (scope == part_scope ? of_part : of_relation).push_back(std::move(condition));
        }
        if (step > 0)
            words += ' ' +
                     relation_words(of_relation, schema.directed ? Heading::forward : Heading::undirected) +
                     ' ';
        words += part_words(of_part, steps > 0);
    }
    return words;
}

}  // namespace claret
