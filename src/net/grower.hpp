#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <boost/dynamic_bitset.hpp>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "net/encode.hpp"
#include "net/split_search.hpp"

namespace claret::net {

using ColumnSet = boost::dynamic_bitset<>;

/// What the trees of all columns share.
struct Training {
    explicit Training(TrainingData encoded);

    TrainingData data;
    std::vector<SortedColumn> sorted;
    tbb::enumerable_thread_specific<Workspace> workspaces;
    std::function<void()> poll = [] {};  ///< Called often, from any thread. It throws to stop the work.
};

struct ExploredNode;

/// Grows one column's trees. The order search asks for many sets of earlier columns, and their trees share
/// most nodes. What a column offers at a node does not depend on the set, so it is worked out only once.
class Grower {
public:
    Grower(Training& training, std::size_t target);
    Grower(Grower&&) noexcept;
    ~Grower();

    /// The length of the tree for each set of earlier columns.
    std::vector<double> costs(const std::vector<ColumnSet>& sets);
    Tree tree(const ColumnSet& earlier);

private:
    Training& training_;
    std::size_t target_;
    std::unique_ptr<ExploredNode> root_;
    std::map<ColumnSet, double> known_costs_;
};

}  // namespace claret::net
