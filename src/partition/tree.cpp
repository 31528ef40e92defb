#include "partition/tree.hpp"

#include <algorithm>
#include <optional>

#include "support/random.hpp"

namespace claret {
namespace {

constexpr double chance_of_extending = 0.25;
/// For a second chain that differs from the first, before another column is tried.
constexpr int most_draws = 4;

class TreeGrower {
public:
    TreeGrower(std::span<const Chains> examples, const Columns& columns, const GrowthOptions& options,
               Random random)
        : examples_(examples), columns_(columns), options_(options), random_(random) {
        for (const Scope scope : {part_scope, relation_scope, chain_scope}) {
            for (std::size_t column = 0; column < columns[scope].size(); ++column) {
                // A constant column would use up random draws, and so change the tree.
                if (scope != chain_scope && !varies(scope, column)) continue;
                const Node::Kind kind = columns[scope][column].categorical ? Node::equal : Node::at_most;
                tests_[scope].push_back(
                    {.column = static_cast<std::uint16_t>(column), .scope = scope, .kind = kind});
            }
            if (scope != part_scope)
                tests_[scope].insert(tests_[scope].end(), tests_[scope - 1].begin(), tests_[scope - 1].end());
        }
    }

    Tree grow() && {
        std::vector<Member> parts;
        for (std::uint32_t example = 0; example < examples_.size(); ++example) {
            for (std::uint32_t part = 0; part < examples_[example].part_count(); ++part) {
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

    double value_of(const Member& member, const Node& test) const {
        return examples_[member.example].value(member.chain, test.scope, test.column);
    }

    /// Whether two parts, or two relations, differ in this column.
    bool varies(Scope scope, std::size_t column) const {
        std::optional<double> first;
        for (const Chains& chains : examples_) {
            const std::size_t parts = chains.part_count(),
                              end = scope == part_scope ? parts : chains.all().size();
            for (std::size_t chain = scope == part_scope ? 0 : parts; chain < end; ++chain) {
                const double value = chains.value(chain, scope, column);
                if (!first) first = value;
                if (value != *first && !(std::isnan(value) && std::isnan(*first))) return true;
            }
        }
        return false;
    }

    void grow_below(std::uint32_t node, std::span<Member> members, Path path) {
        if (members.size() < options_.fewest_chains || path.splits >= options_.most_splits) return;
        const bool may_extend = path.relations < options_.longest_chain;
        const bool wants_to_extend =
            may_extend && !path.just_extended && random_.fraction() < chance_of_extending;
        if (wants_to_extend && extend(node, members, path)) return;
        const std::optional<Node> test = draw_test(members, path);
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
            const Chain& chain = examples_[member.example].all()[member.chain];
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

    /// Gives `test` a value that tells two random chains apart, if they differ in its column.
    bool draw_value(std::span<const Member> members, Node& test) {
        const std::size_t first = random_.below(members.size());
        double low = value_of(members[first], test), high = low;
        // Geometry that should be 0 is off by rounding. The cap keeps angles apart in a huge pattern.
        const double radius = examples_[members[first].example].placement().radius;
        const double rounding = columns_[test.scope][test.column].derived ? std::min(1e-5 * radius, 1e-4) : 0;
        const auto differ = [&] {
            if (std::isnan(low) || std::isnan(high)) return std::isnan(low) != std::isnan(high);
            return std::abs(high / 2 - low / 2) > rounding + 1e-9 * (std::abs(high / 2) + std::abs(low / 2));
        };
        for (int draw = 0; draw < most_draws && !differ(); ++draw) {
            high = value_of(members[(first + 1 + random_.below(members.size() - 1)) % members.size()], test);
        }
        if (!differ()) return false;
        if (std::isnan(low)) std::swap(low, high);
        // Not the midpoint, which on a grid is often a third value, so that rounding would decide.
        test.value = test.kind == Node::equal || std::isnan(high)
                         ? low
                         : std::lerp(low, high, 0.25 + random_.fraction() / 2);
        return true;
    }

    /// Tries the columns that chains of this length have, in a random order.
    std::optional<Node> draw_test(std::span<const Member> members, Path path) {
        std::vector<Node>& tests = tests_[std::min<int>(path.relations, chain_scope)];
        for (std::size_t tried = 0; tried < tests.size(); ++tried) {
            std::swap(tests[tried], tests[tried + random_.below(tests.size() - tried)]);
            if (draw_value(members, tests[tried])) return tests[tried];
        }
        return {};
    }

    std::span<const Chains> examples_;
    const Columns& columns_;
    const GrowthOptions& options_;
    Random random_;
    Tree tree_;
    std::array<std::vector<Node>, 3> tests_;  // for chains of no, one and more relations
};

}  // namespace

Tree grow_tree(std::span<const Chains> examples, const Columns& columns, const GrowthOptions& options,
               std::uint64_t seed, std::uint64_t number) {
    return TreeGrower(examples, columns, options, Random(seed, number)).grow();
}

}  // namespace claret
