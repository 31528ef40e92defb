#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "net/grower.hpp"

namespace claret::net {

using Order = std::vector<std::size_t>;

/// The order with the shortest message: exact for up to 8 columns, and a local optimum for more.
/// `progress` hears of each step, between which `growers` work in parallel.
Order search_order(std::vector<Grower>& growers, const Progress& progress);

/// For each column, the set of those before it.
std::vector<ColumnSet> earlier_sets(const Order& order);

}  // namespace claret::net
