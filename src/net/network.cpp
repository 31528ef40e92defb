#include <algorithm>
#include <numeric>
#include <set>

#include "claret/error.hpp"
#include "claret/net.hpp"
#include "net/table.hpp"
#include "support/text.hpp"

namespace claret::net {

double MultistateLeaf::weight() const {
    return std::accumulate(counts.begin(), counts.end(), 0.0);
}

double MultistateLeaf::probability(std::size_t level) const {
    return ((level < counts.size() ? counts[level] : 0) + 0.5) / (weight() + counts.size() / 2.0);
}

std::vector<std::size_t> Tree::parents() const {
    std::set<std::size_t> tested;
    for (const TreeNode& node : nodes) {
        if (const auto* split = std::get_if<Split>(&node)) tested.insert(split->column);
    }
    return {tested.begin(), tested.end()};
}

double Network::model_nats() const {
    double nats = 0;
    for (const Tree& tree : trees) nats += tree.model_nats;
    return nats;
}

double Network::data_nats() const {
    double nats = 0;
    for (const Tree& tree : trees) nats += tree.data_nats;
    return nats;
}

std::size_t Network::column_index(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end()) throw UsageError("the network has no column " + excerpt(name));
    return found - columns.begin();
}

}  // namespace claret::net
