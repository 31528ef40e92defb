#include "partition/chains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "claret/error.hpp"

namespace claret {
namespace {

constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t most_values = std::size_t{1} << 28U;

std::size_t chain_budget(const Graph& graph) {
    return std::min<std::size_t>(65'536 + 32 * boost::num_edges(graph), 4'000'000);
}

struct PartStructure {
    double degree = 0, in_degree = 0, ring = 0;
};

template <class Emit>
void derive_part(const Schema& schema, const GeometricAttributes& geometry, const PartStructure& structure,
                 const Point& at, Emit&& emit) {
    emit("degree", structure.degree);
    if (schema.directed) emit("in-degree", structure.in_degree);
    emit("ring", structure.ring);
    geometry.of_part(at, emit);
}

template <class Emit>
void derive_relation(const GeometricAttributes& geometry, double ring, const Point& from, const Point& to,
                     Emit&& emit) {
    emit("ring", ring);
    geometry.of_relation(from, to, emit);
}

/// Calls `emit_for(scope)` for an emitter, and gives it the derived attributes of an imaginary chain.
template <class EmitFor>
void list_derived(const Schema& schema, const EmitFor& emit_for) {
    const Placement nowhere;
    const GeometricAttributes geometry(schema.space, nowhere);
    derive_part(schema, geometry, {}, {}, emit_for(part_scope));
    derive_relation(geometry, 0, {}, {}, emit_for(relation_scope));
    geometry.of_chain({}, {}, {}, {}, emit_for(chain_scope));
}

void require_numeric_position(const Pattern& pattern, const Space& space) {
    const std::string_view axes("xyz", space.dimensions);
    for (const Attribute& attribute : pattern.part_attributes()) {
        if (attribute.name.size() == 1 && axes.contains(attribute.name) && !attribute.is_numeric())
            throw_type_conflict(pattern, attribute, "the learned patterns");
    }
}

auto writer_at(double* cell) {
    return [cell](const char* /*name*/, double value) mutable { *cell++ = value; };
}

}  // namespace

Columns columns_of(const Schema& schema) {
    Columns columns{schema.parts.columns(), schema.relations.columns(), {}};
    list_derived(schema, [&](Scope scope) {
        return [&columns, scope](const char* name, double /*value*/) {
            columns[scope].push_back({.name = name, .derived = true});
        };
    });
    return columns;
}

void Chains::measure(const Pattern& pattern, const Schema& schema, int longest) {
    const Graph& graph = pattern.graph();
    widths_ = {schema.parts.size(), schema.relations.size(), 0};
    list_derived(schema,
                 [&](Scope scope) { return [this, scope](const char*, double) { ++widths_[scope]; }; });
    first_arc_row_ = pattern.part_count() * widths_[part_scope];
    const std::size_t value_count = first_arc_row_ + boost::num_edges(graph) * widths_[relation_scope];
    if (value_count > most_values) {
        throw InputError(
            fmt::format("{}: its parts and relations have more than {} attribute values, which is the limit",
                        pattern.place(), most_values));
    }
    values_.assign(value_count + 1, missing_value);
    require_numeric_position(pattern, schema.space);
    placement_.read(pattern, schema.space);
    placement_.move_into(schema.space);
    const auto& rings = ring_finder_.sizes(graph);
    measure_parts(pattern, schema, rings);
    measure_arcs(pattern, schema, rings);

    truncated_ = false;
    std::size_t begin = 0;
    for (int relations = 1; relations <= longest && !truncated_; ++relations) {
        const std::size_t end = chains_.size();
        std::size_t at_most = end;
        for (std::size_t chain = begin; chain < end; ++chain)
            at_most += boost::out_degree(chains_[chain].target, graph);
        // All chains of a length or none, since any choice among them would depend on the order of parts.
        truncated_ = relations > 1 && at_most > end && at_most > chain_budget(graph);
        if (!truncated_) extend(graph, schema, begin, relations);
        begin = end;
    }
}

void Chains::measure_parts(const Pattern& pattern, const Schema& schema,
                           std::span<const std::uint8_t> rings) {
    const Graph& graph = pattern.graph();
    const GeometricAttributes geometry(schema.space, placement_);
    schema.parts.fill(pattern, pattern.part_attributes(), values_.data(), widths_[part_scope]);
    in_degrees_.assign(pattern.part_count(), 0);
    for (std::uint32_t arc = 0; arc < boost::num_edges(graph); ++arc) ++in_degrees_[arc_target(graph, arc)];
    chains_.clear();
    for (std::uint32_t part = 0; part < pattern.part_count(); ++part) {
        const auto [begin, end] = arcs_of(graph, part);
        std::uint8_t ring = RingFinder::no_ring;
        for (std::uint32_t arc = begin; arc < end; ++arc) ring = std::min(ring, rings[arc]);
        const PartStructure structure{double(end - begin), double(in_degrees_[part]), double(ring)};
        const auto row = static_cast<std::uint32_t>(part * widths_[part_scope]);
        derive_part(schema, geometry, structure, placement_.points[part],
                    writer_at(&values_[row + schema.parts.size()]));
        chains_.push_back({.row = {row, 0, 0}, .source = part, .target = part, .prefix = part});
    }
}

void Chains::measure_arcs(const Pattern& pattern, const Schema& schema, std::span<const std::uint8_t> rings) {
    const Graph& graph = pattern.graph();
    const GeometricAttributes geometry(schema.space, placement_);
    const std::size_t given = schema.relations.size();
    relation_rows_.assign(pattern.relations().size() * given, missing_value);
    schema.relations.fill(pattern, pattern.relation_attributes(), relation_rows_.data(), given);
    for (std::uint32_t part = 0; part < pattern.part_count(); ++part) {
        for (auto [arc, end] = arcs_of(graph, part); arc < end; ++arc) {
            double* row = &values_[first_arc_row_ + arc * widths_[relation_scope]];
            std::copy_n(relation_rows_.data() + arc_relation(graph, arc) * given, given, row);
            derive_relation(geometry, rings[arc], placement_.points[part],
                            placement_.points[arc_target(graph, arc)], writer_at(row + given));
        }
    }
}

bool Chains::visits(std::uint32_t chain, int relations, std::uint32_t part) const {
    for (; relations >= 0; --relations, chain = chains_[chain].prefix) {
        if (chains_[chain].target == part) return true;
    }
    return false;
}

void Chains::extend(const Graph& graph, const Schema& schema, std::size_t begin, int relations) {
    const GeometricAttributes geometry(schema.space, placement_);
    const std::vector<Point>& points = placement_.points;
    const std::size_t end = chains_.size();
    for (std::uint32_t prefix = begin; prefix < end; ++prefix) {
        const Chain old = chains_[prefix];
        if (relations > 1 && old.source == old.target) continue;  // a loop is never extended
        chains_[prefix].first_extension = chains_.size();
        for (auto [arc, last] = arcs_of(graph, old.target); arc < last; ++arc) {
            const std::uint32_t target = arc_target(graph, arc);
            if (relations > 1 && visits(prefix, relations - 1, target)) continue;
            const std::size_t own_row = values_.size();
            if (relations > 1) {
                geometry.of_chain(points[old.source], points[chains_[old.prefix].target], points[old.target],
                                  points[target],
                                  [&](const char* /*name*/, double value) { values_.push_back(value); });
            }
            chains_.push_back({.row = {std::uint32_t(target * widths_[part_scope]),
                                       std::uint32_t(first_arc_row_ + arc * widths_[relation_scope]),
                                       std::uint32_t(own_row)},
                               .source = old.source,
                               .target = target,
                               .prefix = prefix});
        }
        chains_[prefix].end_of_extensions = chains_.size();
    }
}

}  // namespace claret
