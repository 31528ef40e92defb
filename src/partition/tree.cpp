#include "partition/tree.hpp"

#include <algorithm>
#include <optional>

#include "support/knob.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

class TreeGrower {
public:
    TreeGrower(std::span<const Example> examples, const Columns& columns, const GrowthOptions& options,
               Random random)
        : examples_(examples), columns_(columns), options_(options), random_(random) {
        std::uint32_t labels = 0;
        for (const Example& example : examples) labels = std::max(labels, example.label + 1);
        label_counts_.resize(labels);
    }

    Tree grow() && {
        std::vector<Member> parts;
        for (std::uint32_t example = 0; example < examples_.size(); ++example) {
            for (std::uint32_t part = 0; part < examples_[example].chains.part_count(); ++part) {
                parts.push_back({example, part});
            }
        }
        tree_.emplace_back();
        grow_below(0, parts, {});
        return std::move(tree_);
    }

private:
    struct Member {
        std::uint32_t example, chain;
    };
    struct Path {
        int relations = 0, splits = 0;
        bool just_extended = false;
    };

    static constexpr std::size_t most_judged_chains = 512;
    static constexpr int draws_per_test = 12;

    double value_of(const Member& member, const Node& test) const {
        return examples_[member.example].chains.value(member.chain, test.scope, test.column);
    }

    void grow_below(std::uint32_t node, std::span<Member> members, Path path) {
        if (members.size() < options_.fewest_chains || path.splits >= options_.most_splits) return;
        const bool may_extend = path.relations < options_.longest_chain;
        const bool wants_to_extend =
            may_extend && !path.just_extended && random_.fraction() < KNOB(PEXT, 0.25);
        if (wants_to_extend && extend(node, members, path)) return;
        const std::optional<Node> test = best_test(members, path);
        if (!test) {
            if (may_extend && !wants_to_extend) extend(node, members, path);
            return;
        }
        const auto child = static_cast<std::uint32_t>(tree_.size());
        tree_.resize(child + 2);
        tree_[node] = *test;
        tree_[node].child = child;
        const std::size_t passed =
            std::partition(members.begin(), members.end(),
                           [&](const Member& m) { return test->passes(value_of(m, *test)); }) -
            members.begin();
        const Path below{path.relations, path.splits + 1, false};
        grow_below(child, members.first(passed), below);
        grow_below(child + 1, members.subspan(passed), below);
    }

    bool extend(std::uint32_t node, std::span<const Member> members, Path path) {
        std::vector<Member> longer;
        for (const Member& member : members) {
            const Chain& chain = examples_[member.example].chains.all()[member.chain];
            for (auto next = chain.first_extension; next < chain.end_of_extensions; ++next) {
                longer.push_back({member.example, next});
            }
        }
        if (longer.empty()) return false;
        const auto child = static_cast<std::uint32_t>(tree_.size());
        tree_[node] = {.child = child, .kind = Node::extension};
        tree_.emplace_back();
        grow_below(child, longer, {path.relations + 1, path.splits, true});
        return true;
    }

    /// A test on a random column that tells two random chains apart, if they differ there.
    std::optional<Node> draw_test(std::span<const Member> members, Path path) {
        const int scopes = std::min(path.relations, 2) + 1;
        Node test;
        if (KNOB(BYSCOPE, 0)) {
            test.scope = Scope(random_.below(scopes));
            if (columns_[test.scope].empty()) return {};
            test.column = random_.below(columns_[test.scope].size());
        } else {
            std::size_t column_count = 0;
            for (int scope = 0; scope < scopes; ++scope) column_count += columns_[scope].size();
            std::size_t column = random_.below(column_count);
            for (; column >= columns_[test.scope].size(); test.scope = Scope(test.scope + 1))
                column -= columns_[test.scope].size();
            test.column = column;
        }

        double low = value_of(members[random_.below(members.size())], test), high = low;
        const auto differ = [&] {
            if (std::isnan(low) || std::isnan(high)) return std::isnan(low) != std::isnan(high);
            return std::abs(high / 2 - low / 2) > 1e-9 * (std::abs(high) + std::abs(low));
        };
        for (int draw = 0; draw < KNOB(DRAWS, 4) && !differ(); ++draw)
            high = value_of(members[random_.below(members.size())], test);
        if (!differ()) return {};
        if (std::isnan(low)) std::swap(low, high);
        test.kind = columns_[test.scope][test.column].categorical ? Node::equal : Node::at_most;
        // Not the midpoint, which on a grid is often a third value, so that rounding would decide.
        test.value = test.kind == Node::equal || std::isnan(high)
                         ? low
                         : std::lerp(low, high, 0.25 + random_.fraction() / 2);
        return test;
    }

    /// How well a test keeps labels apart: the Gini index, up to a constant and its sign.
    double purity(std::span<const Member> members, const Node& test) {
        const std::size_t stride = 1 + members.size() / most_judged_chains;
        std::array<double, 2> sizes{}, squares{};
        for (std::size_t i = 0; i < members.size(); i += stride) {
            const bool side = test.passes(value_of(members[i], test));
            squares[side] += 2 * label_counts_[examples_[members[i].example].label][side]++ + 1;
            ++sizes[side];
        }
        for (std::size_t i = 0; i < members.size(); i += stride)
            label_counts_[examples_[members[i].example].label] = {};
        return squares[0] / std::max(sizes[0], 1.0) + squares[1] / std::max(sizes[1], 1.0);
    }

    std::optional<Node> best_test(std::span<const Member> members, Path path) {
        std::optional<Node> best;
        double best_purity = -1;
        for (int draw = 0, found = 0;
             found < options_.tests_per_split && draw < draws_per_test * options_.tests_per_split; ++draw) {
            const std::optional<Node> test = draw_test(members, path);
            if (!test) continue;
            ++found;
            const double candidate = options_.tests_per_split > 1 ? purity(members, *test) : 0;
            if (candidate > best_purity) {
                best_purity = candidate;
                best = test;
            }
        }
        return best;
    }

    std::span<const Example> examples_;
    const Columns& columns_;
    const GrowthOptions& options_;
    Random random_;
    Tree tree_;
    std::vector<std::array<std::uint32_t, 2>> label_counts_;
};

}  // namespace

Tree grow_tree(std::span<const Example> examples, const Columns& columns, const GrowthOptions& options,
               std::uint64_t seed, std::uint64_t number) {
    return TreeGrower(examples, columns, options, Random(seed, number)).grow();
}

}  // namespace claret
