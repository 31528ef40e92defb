#include "partition/signatures.hpp"

#include <bit>

#include "support/random.hpp"

namespace claret {
namespace {

std::uint64_t with_value(std::uint64_t hash, double value) {
    return scramble(hash ^ (std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value)));
}

std::uint64_t label_of(std::span<const double> row, const UserColumns& given, Signatures::Detail detail) {
    std::uint64_t hash = 0;
    for (std::size_t column = 0; column < given.size(); ++column) {
        if (detail == Signatures::everything || given.columns()[column].labelling)
            hash = with_value(hash, row[column]);
    }
    return hash;
}

}  // namespace

void Signatures::start(const Graph& graph, const Chains& chains, const Schema& schema, Detail detail) {
    directed_ = schema.directed;
    current_.resize(chains.part_count());
    for (std::uint32_t part = 0; part < current_.size(); ++part) {
        current_[part] = label_of(chains.part_row(part), schema.parts, detail);
        for (int axis = 0; detail == everything && axis < schema.space.dimensions; ++axis) {
            current_[part] = with_value(current_[part], chains.placement().points[part][axis]);
        }
    }
    arc_labels_.resize(boost::num_edges(graph));
    for (std::uint32_t arc = 0; arc < arc_labels_.size(); ++arc) {
        arc_labels_[arc] = label_of(chains.arc_row(arc), schema.relations, detail);
    }
}

void Signatures::deepen(const Graph& graph) {
    next_.resize(current_.size());
    for (std::size_t part = 0; part < current_.size(); ++part) next_[part] = scramble(current_[part]);
    for (std::uint32_t part = 0; part < current_.size(); ++part) {
        for (auto [arc, end] = arcs_of(graph, part); arc < end; ++arc) {
            const std::uint32_t target = arc_target(graph, arc);
            const std::uint64_t label = arc_labels_[arc] + (target == part ? 2 : 0);
            next_[part] += scramble(current_[target] + 3 * label + 1);
            if (directed_) next_[target] += scramble(current_[part] + 3 * label + 2);
        }
    }
    current_.swap(next_);
}

}  // namespace claret
