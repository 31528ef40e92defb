#pragma once

#include <optional>
#include <vector>

#include "net/rows.hpp"

namespace claret::net {

struct Candidate {
    Test test;
    double test_nats = 0;    ///< Names the test among the column's candidates.
    double leaves_nats = 0;  ///< The totals of two leaves below it.
};

struct Moments {
    double weight, sum, squares;
};

/// Rows with equal cells in a sorted column.
struct Run {
    std::uint32_t end;      ///< The position after its last row.
    double weight_through;  ///< Of this run and all before it.
};

/// Memory that one thread reuses from search to search.
struct Workspace {
    Buffer<Run> runs;
    Buffer<Moments> moments;
    Buffer<double> counts;
};

/// One column's candidate splits at one node.
struct SplitQuery {
    const Column& target;
    std::uint32_t column;
    bool continuous;
    std::span<const Case> cases;
    std::span<const Entry> sorted;
};

/// Of the candidates whose test and leaves cost less than `limit`, returns in order the few
/// that could be the first within the tie tolerance of the minimum over all columns.
std::vector<Candidate> cheapest_splits(const SplitQuery& query, double limit, Workspace& workspace);

/// The candidate that divides the weight most evenly. Its leaves are not costed.
std::optional<Candidate> most_even_split(const SplitQuery& query, Workspace& workspace);

}  // namespace claret::net
