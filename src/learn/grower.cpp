#include "learn/grower.hpp"

#include <map>

#include "support/parallel.hpp"

namespace claret {
namespace {

constexpr int longest_tried_chain = 3;
constexpr std::size_t most_growth_patterns = 2000, most_growth_chains = 300'000,
                      most_growth_values = 50'000'000;

/// How many chains there are of up to each length.
std::array<std::size_t, max_chain_relations + 1> chains_up_to(const Chains& chains) {
    std::array<std::size_t, max_chain_relations + 1> totals{chains.part_count()};
    for (std::size_t length = 1, chain = 0; length < totals.size(); ++length) {
        totals[length] = totals[length - 1];
        for (; chain < totals[length - 1]; ++chain) {
            totals[length] = std::max<std::size_t>(totals[length], chains.all()[chain].end_of_extensions);
        }
    }
    return totals;
}

}  // namespace

Grower::Grower(const ModelDraft& draft) : draft_(draft), columns_(columns_of(draft.settings.schema)) {
    const PatternStore store(draft.sections);
    const Schema& schema = draft.settings.schema;
    const std::vector<std::uint32_t> order = draft.random_patterns(most_growth_patterns, Purpose::growth);

    // Dense patterns have so many long chains that these say less than more trees over short ones would.
    constexpr double most_chains_per_part = 30;
    const std::size_t probed =
        std::min<std::size_t>(order.size(), 1 + 2000 * store.size() / (draft.settings.parts + 1));
    Chains chains;
    for (const std::uint32_t index : std::span(order).first(probed)) {
        chains.measure(store.pattern(index), schema, longest_tried_chain);
        const auto totals = chains_up_to(chains);
        for (std::size_t length = 0; length < totals.size(); ++length) {
            mean_chains_[length] += static_cast<double>(totals[length]) / static_cast<double>(probed);
        }
    }
    for (int length = 2; length <= longest_tried_chain; ++length) {
        if (mean_chains_[length] > mean_chains_[length - 1] &&
            mean_chains_[length] <= most_chains_per_part * mean_chains_[0]) {
            longest_useful_chain_ = length;
        }
    }

    std::size_t chain_count = 0, value_count = 0;
    for (const std::uint32_t index : order) {
        const bool enough = chain_count > most_growth_chains && examples_.size() >= 16;
        if (enough || chain_count > 30 * most_growth_chains || value_count > most_growth_values) break;
        chains.measure(patterns_.emplace_back(store.pattern(index)), schema, longest_useful_chain_);
        examples_.push_back(chains);
        chain_count += chains.all().size();
        value_count += chains.value_count();
    }
}

std::vector<Tree> Grower::trees(int longest_chain, std::size_t first, std::size_t end) const {
    GrowthOptions options;
    options.longest_chain = longest_chain;
    if (draft_.labels.size() <= small_database) options.fewest_chains = 2;

    std::vector<Tree> grown(end - first);
    parallel_each(
        grown.size(),
        [&](std::size_t i) {
            grown[i] = grow_tree(examples_, columns_, options, draft_.settings.seed, first + i);
        },
        draft_.progress, "growing trees");
    return grown;
}

void Grower::separate_look_alikes(std::vector<Tree>& trees, SignatureLists& signatures) const {
    if (draft_.labels.size() > small_database || patterns_.size() < 2) return;
    // Patterns that nothing has told apart share a group.
    std::vector<std::uint32_t> groups(patterns_.size());
    std::size_t group_count = 1;
    const auto refine = [&](const Partitions& partitions) {
        std::map<std::vector<std::uint32_t>, std::uint32_t> numbers;
        std::vector<std::vector<std::uint32_t>> keys(patterns_.size());
        parallel_each(patterns_.size(), [&](std::size_t i) {
            keys[i] = {groups[i]};
            for (const auto [partition, chains] :
                 counts_of(patterns_[i], draft_.settings.schema, partitions)) {
                keys[i].insert(keys[i].end(), {partition, chains});
            }
        });
        for (std::size_t i = 0; i < keys.size(); ++i)
            groups[i] = numbers.try_emplace(std::move(keys[i]), numbers.size()).first->second;
        return std::exchange(group_count, numbers.size()) < numbers.size();
    };
    refine(partitions_of(trees, signatures, columns_));

    constexpr int most_fruitless_trees = 12;
    const GrowthOptions deep{.longest_chain = longest_useful_chain_, .fewest_chains = 2, .most_splits = 60};
    for (int fruitless = 0, number = 1000; fruitless < most_fruitless_trees && group_count < patterns_.size();
         ++number) {
        std::vector<Chains> alike;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (std::ranges::count(groups, groups[i]) > 1) alike.push_back(examples_[i]);
        }
        const Tree tree = grow_tree(alike, columns_, deep, draft_.settings.seed, number);
        if (refine(partitions_of({&tree, 1}, {}, columns_))) {
            trees.push_back(tree);
        } else {
            ++fruitless;
        }
    }

    constexpr int most_depths = 32;
    if (group_count == patterns_.size()) return;
    const auto deeper = list_signatures(draft_, most_depths);
    for (std::size_t depths = signatures.size() + 1; depths <= most_depths;
         depths = depths < 8 ? depths + 1 : 2 * depths) {
        const auto tried = std::span(deeper).first(depths);
        if (refine(partitions_of({}, tried, columns_))) signatures.assign(tried.begin(), tried.end());
    }
}

Partitions partitions_of(std::span<const Tree> trees, std::span<const std::vector<std::uint64_t>> signatures,
                         const Columns& columns) {
    Sections sections;
    Partitions::put_into(sections, trees, signatures);
    return {sections, columns};
}

}  // namespace claret
