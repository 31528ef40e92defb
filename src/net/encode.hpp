#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "claret/net.hpp"

namespace claret::net {

/// One column as numbers: a value or a level's index. NaN is missing, and K is a level unseen in training.
using Values = std::vector<double>;

struct TrainingData {
    std::vector<Column> columns;
    std::vector<Values> values;
};

/// Settles the type, levels and precision of each column that is not ignored.
TrainingData encode_for_learning(const Table& table, const LearnOptions& options);

struct QueryData {
    std::vector<Values> values;  ///< One for each of the network's columns.
    std::size_t unseen_cells = 0;
};

/// Reads the network's columns from the table. The `target` is not read, and comes back as missing.
QueryData encode_for_network(const Table& table, const Network& network,
                             std::optional<std::size_t> target = {});

}  // namespace claret::net
