#pragma once

#include <optional>
#include <vector>

#include "net/split_query.hpp"

namespace claret::net {

struct Candidate {
    Test test;
    double test_nats = 0;    ///< Names the test among the column's candidates.
    double leaves_nats = 0;  ///< The totals of two leaves below it.
};

/// Of the candidates whose test and leaves cost less than `limit`, returns in order the few
/// that could be the first within the tie tolerance of the minimum over all columns.
std::vector<Candidate> cheapest_splits(const SplitQuery& query, double limit, Workspace& workspace);

/// The candidate that divides the weight most evenly. Its leaves are not costed.
std::optional<Candidate> most_even_split(const SplitQuery& query, Workspace& workspace);

}  // namespace claret::net
