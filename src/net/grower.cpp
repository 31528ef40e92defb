#include "net/grower.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "net/parallel.hpp"
#include "net/ties.hpp"

namespace claret::net {

struct ExploredBranch;

/// A set of rows, reached by some path of tests, and what is known about it.
struct ExploredNode {
    double leaf_nats = NAN;  // NaN until the rows have been seen
    std::size_t size = 0;
    ColumnSet searched;
    std::vector<Candidate> promising;  // the searched columns' splits that may beat the leaf, in order
    std::map<std::uint32_t, std::optional<Candidate>> probes;  // by column
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::unique_ptr<ExploredBranch>>
        branches;  // by column and rank
};

struct ExploredBranch {
    std::array<ExploredNode, 2> sides;
};

namespace {

constexpr double node_kind_nats = std::numbers::ln2;
constexpr std::size_t cells_worth_a_task = 5000;

std::vector<std::uint32_t> members(const ColumnSet& set) {
    std::vector<std::uint32_t> columns;
    for (auto i = set.find_first(); i != ColumnSet::npos; i = set.find_next(i)) columns.push_back(i);
    return columns;
}

ExploredBranch& branch_of(ExploredNode& node, const Test& test) {
    auto& branch = node.branches[{test.column, test.last_rank}];
    if (!branch) branch = std::make_unique<ExploredBranch>();
    return *branch;
}

// The rows in which the target is known.
class RootRows {
public:
    RootRows(const Training& training, std::uint32_t target)
        : all_(training.data.values[target], training.sorted),
          known_(all_, {.column = target, .last_rank = missing_rank - 1}, training.sorted.size()),
          is_complete_(training.sorted[target].entries.back().rank != missing_rank) {}

    Rows& get() { return is_complete_ ? all_ : known_.side(0); }

private:
    Rows all_;
    Partition known_;
    bool is_complete_;
};

// The growth of one tree.
class Growth {
public:
    Growth(Training& training, std::size_t target, const ColumnSet& earlier)
        : training_(training),
          target_(training.data.columns[target]),
          earlier_(earlier),
          earlier_columns_(members(earlier)),
          head_nats_(node_kind_nats + std::log(std::max<std::size_t>(1, earlier.count()))) {}

    double cost(ExploredNode& node, Rows& rows, int depth) {
        const auto split = choose(node, rows, depth);
        if (!split) return node.leaf_nats;
        ExploredBranch& branch = branch_of(node, split->test);
        Partition partition(rows, split->test, earlier_.size());
        std::array<double, 2> costs{};
        for_each_at(node, 2, [&](std::size_t side) {
            costs[side] = cost(branch.sides[side], partition.side(side), depth + 1);
        });
        return head_nats_ + split->test_nats + costs[0] + costs[1];
    }

    // Appends the subtree's nodes and adds its data length.
    void build(ExploredNode& node, Rows& rows, int depth, Tree& tree) {
        const auto split = choose(node, rows, depth);
        if (!split) {
            FittedLeaf fitted = fit_leaf(target_, rows.cases());
            tree.data_nats += fitted.data_nats;
            tree.nodes.push_back(std::move(fitted.leaf));
            return;
        }
        const Test& test = split->test;
        ExploredBranch& branch = branch_of(node, test);
        Partition partition(rows, test, earlier_.size());
        const std::size_t index = tree.nodes.size();
        tree.nodes.emplace_back(Split{test.column, tested_value(test), test.yes_share, index + 1});
        build(branch.sides[0], partition.side(0), depth + 1, tree);
        std::get<Split>(tree.nodes[index]).no = tree.nodes.size();
        build(branch.sides[1], partition.side(1), depth + 1, tree);
    }

private:
    void for_each_at(const ExploredNode& node, std::size_t count,
                     const std::function<void(std::size_t)>& work) const {
        for_each_index(count, work, node.size * earlier_columns_.size() >= cells_worth_a_task);
    }

    double tested_value(const Test& test) const {
        const auto& distinct = training_.sorted[test.column].distinct;
        const double below = distinct[test.last_rank], above = distinct[test.next_rank];
        const double middle = (below + above) / 2;
        return middle < above ? middle : below;  // adjacent doubles have nothing between them
    }

    SplitQuery query(Rows& rows, std::uint32_t column) const {
        return {target_, column, training_.data.columns[column].is_continuous(), rows.cases(),
                rows.sorted_by(column)};
    }

    std::optional<Candidate> choose(ExploredNode& node, Rows& rows, int depth) {
        training_.poll();
        search(node, rows);
        if (depth >= max_depth) return {};
        std::vector<double> costs;
        costs.reserve(node.promising.size());
        for (const Candidate& candidate : node.promising) costs.push_back(cost_with_leaves(candidate));
        if (!costs.empty()) {
            const std::size_t best = best_index(costs);
            if (beats(costs[best], node.leaf_nats)) return node.promising[best];
        }
        return depth < max_depth - 1 ? look_ahead(node, rows) : std::nullopt;
    }

    double cost_with_leaves(const Candidate& candidate) const {
        if (!earlier_[candidate.test.column]) return HUGE_VAL;
        return head_nats_ + candidate.test_nats + 2 * node_kind_nats + candidate.leaves_nats;
    }

    // Costs the leaf, and the splits on those earlier columns that the node has not met yet.
    void search(ExploredNode& node, Rows& rows) {
        if (std::isnan(node.leaf_nats)) {
            node.leaf_nats = node_kind_nats + fit_leaf(target_, rows.cases()).total_nats;
            node.size = rows.cases().size();
            node.searched.resize(earlier_.size());
        }
        if (earlier_.is_subset_of(node.searched)) return;
        const auto columns = members(earlier_ - node.searched);
        std::vector<std::vector<Candidate>> found(columns.size());
        for_each_at(node, columns.size(), [&](std::size_t i) {
            found[i] = cheapest_splits(query(rows, columns[i]), node.leaf_nats - 3 * node_kind_nats,
                                       training_.workspaces.local());
        });
        for (const auto& some : found) node.promising.append_range(some);
        std::ranges::stable_sort(node.promising, {}, [](const Candidate& c) { return c.test.column; });
        node.searched |= earlier_;
    }

    std::optional<Candidate> look_ahead(ExploredNode& node, Rows& rows) {
        std::vector<std::pair<const Candidate*, ExploredBranch*>> probes;
        for (const std::uint32_t column : earlier_columns_) {
            const auto [place, is_new] = node.probes.try_emplace(column);
            auto& probe = place->second;
            if (is_new) probe = most_even_split(query(rows, column), training_.workspaces.local());
            if (probe) probes.emplace_back(&*probe, &branch_of(node, probe->test));
        }
        if (probes.empty()) return {};
        std::vector<double> values(probes.size());
        for_each_at(node, probes.size(), [&](std::size_t i) {
            const auto [probe, branch] = probes[i];
            Partition partition(rows, probe->test, earlier_.size());
            values[i] = head_nats_ + probe->test_nats + one_step_cost(branch->sides[0], partition.side(0)) +
                        one_step_cost(branch->sides[1], partition.side(1));
        });
        const std::size_t best = best_index(values);
        if (!beats(values[best], node.leaf_nats)) return {};
        return *probes[best].first;
    }

    double one_step_cost(ExploredNode& node, Rows& rows) {
        search(node, rows);
        double nats = node.leaf_nats;
        for (const Candidate& candidate : node.promising) nats = std::min(nats, cost_with_leaves(candidate));
        return nats;
    }

    Training& training_;
    const Column& target_;
    const ColumnSet& earlier_;
    std::vector<std::uint32_t> earlier_columns_;
    double head_nats_;  // says that a node is a split, and on which column
};

}  // namespace

Training::Training(TrainingData encoded) : data(std::move(encoded)), sorted(data.values.size()) {
    for_each_index(sorted.size(), [this](std::size_t i) { sorted[i] = sort_column(data.values[i]); });
}

Grower::Grower(Training& training, std::size_t target)
    : training_(training), target_(target), root_(std::make_unique<ExploredNode>()) {}
Grower::Grower(Grower&&) noexcept = default;
Grower::~Grower() = default;

std::vector<double> Grower::costs(const std::vector<ColumnSet>& sets) {
    RootRows rows(training_, target_);
    std::vector<double> nats(sets.size());
    // Later sets are larger. Taking them first lets a node meet all its columns in one visit.
    for (std::size_t i = sets.size(); i-- > 0;) {
        auto known = known_costs_.find(sets[i]);
        if (known == known_costs_.end()) {
            const double cost = Growth(training_, target_, sets[i]).cost(*root_, rows.get(), 0);
            known = known_costs_.emplace(sets[i], cost).first;
        }
        nats[i] = known->second;
    }
    return nats;
}

Tree Grower::tree(const ColumnSet& earlier) {
    const double total = costs({earlier}).front();
    RootRows rows(training_, target_);
    Tree tree{target_};
    Growth(training_, target_, earlier).build(*root_, rows.get(), 0, tree);
    tree.model_nats = total - tree.data_nats;
    return tree;
}

}  // namespace claret::net
