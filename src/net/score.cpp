#include <numeric>

#include "claret/error.hpp"
#include "net/evaluate.hpp"
#include "net/table.hpp"
#include "support/text.hpp"

namespace claret::net {

Score score(const Network& network, const Table& table, const ScoreOptions& options) {
    std::vector<bool> counted(network.columns.size(), options.columns.empty());
    for (const auto& name : options.columns) {
        const std::size_t column = network.column_index(name);
        if (counted[column]) throw UsageError("--columns repeats " + excerpt(name));
        counted[column] = true;
    }
    const QueryData data = encode_for_network(table, network);
    Score result{.row_nats = std::vector<double>(table.rows()), .unseen_cells = data.unseen_cells};
    for_each_row(data, options.progress, "scoring", [&](std::size_t index, Row row) {
        for (const Tree& tree : network.trees) {
            if (counted[tree.column]) result.row_nats[index] += cell_nats(network, tree, row);
        }
    });
    result.mean_nats = std::accumulate(result.row_nats.begin(), result.row_nats.end(), 0.0) / table.rows();
    for (const Tree& tree : network.trees) {
        if (counted[tree.column]) result.model_nats += tree.model_nats;
    }
    return result;
}

}  // namespace claret::net
