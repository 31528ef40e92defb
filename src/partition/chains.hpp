#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "partition/rings.hpp"
#include "partition/schema.hpp"

namespace claret {

/// A path that visits no part twice, or a loop.
struct Chain {
    std::array<std::uint32_t, 3> row;  ///< Where its values start, for each Scope.
    std::uint32_t source, target;
    std::uint32_t prefix;  ///< The chain that it extends.
    std::uint32_t first_extension = 0, end_of_extensions = 0;
};

/// The columns of each Scope: the users' first, then the derived ones.
using Columns = std::array<std::vector<Column>, 3>;
Columns columns_of(const Schema& schema);

/// A pattern's chains and their attribute values, NaN where missing. Reuse one to avoid allocation.
class Chains {
public:
    /// Lists the chains of up to `longest` relations. The first ones are the single parts, in order.
    void measure(const Pattern& pattern, const Schema& schema, int longest);

    const std::vector<Chain>& all() const { return chains_; }
    std::size_t part_count() const { return placement_.points.size(); }
    const Placement& placement() const { return placement_; }
    const double* values() const { return values_.data(); }
    std::size_t value_count() const { return values_.size(); }
    double value(std::uint32_t chain, Scope scope, std::uint32_t column) const {
        return values_[chains_[chain].row[scope] + column];
    }
    std::span<const double> part_row(std::uint32_t part) const {
        return {&values_[part * widths_[part_scope]], widths_[part_scope]};
    }
    /// `arc` is a position in the edge index of the pattern's graph.
    std::span<const double> arc_row(std::uint32_t arc) const {
        return {&values_[first_arc_row_ + arc * widths_[relation_scope]], widths_[relation_scope]};
    }
    /// By arc, as RingFinder gives them.
    std::span<const std::uint8_t> ring_sizes() const { return ring_finder_.last_sizes(); }
    /// The longest chains were left out because there would be too many, as around a hub.
    bool truncated() const { return truncated_; }

private:
    void measure_parts(const Pattern& pattern, const Schema& schema, std::span<const std::uint8_t> rings);
    void measure_arcs(const Pattern& pattern, const Schema& schema, std::span<const std::uint8_t> rings);
    void extend(const Graph& graph, const Schema& schema, std::size_t begin, int relations);
    bool visits(std::uint32_t chain, int relations, std::uint32_t part) const;

    std::vector<Chain> chains_;
    std::vector<double> values_;
    std::array<std::size_t, 3> widths_{};
    std::size_t first_arc_row_ = 0;
    Placement placement_;
    bool truncated_ = false;
    RingFinder ring_finder_;
    std::vector<double> relation_rows_;
    std::vector<std::uint32_t> in_degrees_;
};

}  // namespace claret
