#pragma once

#include <cmath>
#include <functional>
#include <span>

#include "net/encode.hpp"

namespace claret::net {

/// One cell for each of the network's columns, encoded as in Values.
using Row = std::span<double>;

/// Whether the row passes the split's test. There is no answer for a missing cell or an unseen level.
inline std::optional<bool> answer(const Network& network, const Split& split, Row row) {
    const Column& column = network.columns[split.column];
    const double cell = row[split.column];
    if (std::isnan(cell)) return {};
    if (column.is_continuous()) return cell <= split.value;
    if (cell >= column.levels.size()) return {};
    return cell == split.value;
}

/// Calls visit(leaf, log of its weight) for each leaf that the row reaches. Without an answer it goes both
/// ways.
template <class Visit>
void for_each_leaf(const Network& network, const Tree& tree, Row row, const Visit& visit,
                   std::size_t node = 0, double log_weight = 0) {
    while (const auto* split = std::get_if<Split>(&tree.nodes[node])) {
        const auto yes = answer(network, *split, row);
        if (!yes) {
            for_each_leaf(network, tree, row, visit, split->yes, log_weight + std::log(split->yes_share));
            log_weight += std::log1p(-split->yes_share);
        }
        node = yes.value_or(false) ? split->yes : split->no;
    }
    visit(tree.nodes[node], log_weight);
}

/// The cost of the row's cell in the tree's column.
double cell_nats(const Network& network, const Tree& tree, Row row);

/// Calls work(index, row) for each row, in parallel. The row is a copy that `work` may change.
void for_each_row(const QueryData& data, const Progress& progress, std::string_view stage,
                  const std::function<void(std::size_t, Row)>& work);

}  // namespace claret::net
