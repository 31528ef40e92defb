#include "net/order_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "net/parallel.hpp"
#include "net/ties.hpp"

namespace claret::net {
namespace {

constexpr std::size_t most_columns_for_exact_search = 8;
constexpr int most_passes = 10;

// Dynamic programming over the subsets of the columns, which are held as bit masks.
Order exact_order(std::vector<Grower>& growers) {
    const std::size_t columns = growers.size(), subsets = std::size_t{1} << columns;
    std::vector<std::vector<double>> tree_costs(columns);
    for_each_index(columns, [&](std::size_t column) {
        std::vector<ColumnSet> sets;
        sets.reserve(subsets);
        for (std::size_t mask = 0; mask < subsets; ++mask)
            sets.push_back(ColumnSet(columns, mask).reset(column));
        tree_costs[column] = growers[column].costs(sets);
    });

    std::vector<double> shortest(subsets);
    std::vector<std::size_t> last_column(subsets);
    for (std::size_t mask = 1; mask < subsets; ++mask) {
        std::vector<double> totals;  // in reverse, so that ties keep the table's order
        for (std::size_t column = columns; column-- > 0;) {
            const std::size_t rest = mask & ~(std::size_t{1} << column);
            totals.push_back(rest == mask ? HUGE_VAL : shortest[rest] + tree_costs[column][rest]);
        }
        const std::size_t best = best_index(totals);
        shortest[mask] = totals[best];
        last_column[mask] = columns - 1 - best;
    }
    Order order;
    for (std::size_t mask = subsets - 1; mask != 0; mask ^= std::size_t{1} << order.front()) {
        order.insert(order.begin(), last_column[mask]);
    }
    return order;
}

// The network's total with `moving` put before each of `others` in turn, and then last.
std::vector<double> totals_by_position(std::vector<Grower>& growers, std::size_t moving,
                                       const Order& others) {
    std::vector<ColumnSet> prefixes{ColumnSet(growers.size())};
    for (const std::size_t column : others) prefixes.push_back(ColumnSet(prefixes.back()).set(column));
    std::vector<double> totals;
    std::vector<std::vector<double>> before_and_after(others.size());
    for_each_index(others.size() + 1, [&](std::size_t task) {
        if (task == 0) {
            totals = growers[moving].costs(prefixes);
        } else {
            const std::size_t i = task - 1;
            before_and_after[i] = growers[others[i]].costs({prefixes[i], ColumnSet(prefixes[i]).set(moving)});
        }
    });
    for (std::size_t position = 0; position < totals.size(); ++position) {
        for (std::size_t i = 0; i < others.size(); ++i)
            totals[position] += before_and_after[i][i >= position];
    }
    return totals;
}

Order local_order(std::vector<Grower>& growers, const Progress& progress) {
    Order order(growers.size());
    std::ranges::iota(order, 0);
    bool moved = true;
    for (int pass = 1; moved && pass <= most_passes; ++pass) {
        moved = false;
        for (std::size_t column = 0; column < growers.size(); ++column) {
            report(progress, fmt::format("ordering columns, pass {}", pass), column, growers.size());
            const std::size_t current = std::ranges::find(order, column) - order.begin();
            order.erase(order.begin() + current);
            const std::vector<double> totals = totals_by_position(growers, column, order);
            const std::size_t best = best_index(totals);
            const bool improves = beats(totals[best], totals[current]);
            order.insert(order.begin() + (improves ? best : current), column);
            moved |= improves;
        }
    }
    return order;
}

}  // namespace

Order search_order(std::vector<Grower>& growers, const Progress& progress) {
    return growers.size() <= most_columns_for_exact_search ? exact_order(growers)
                                                           : local_order(growers, progress);
}

std::vector<ColumnSet> earlier_sets(const Order& order) {
    std::vector<ColumnSet> sets(order.size());
    ColumnSet earlier(order.size());
    for (const std::size_t column : order) {
        sets[column] = earlier;
        earlier.set(column);
    }
    return sets;
}

}  // namespace claret::net
