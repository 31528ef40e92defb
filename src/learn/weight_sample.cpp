#include "learn/weight_sample.hpp"

#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

/// Up to here the weights are solved for exactly, in time that grows with the cube of the number of patterns.
constexpr std::size_t most_exact_patterns = 4500;
/// Descent keeps a dozen copies of the table, so with many classes an exact solution on a sample is cheaper.
constexpr std::size_t many_classes = 200, most_patterns_of_many_classes = 10'000;

/// In random order, since the last ones are held out in turn. If there are too many, each label keeps its
/// first few.
WeightSample sample_for_exact_solution(const ModelDraft& draft) {
    std::vector<std::uint32_t> patterns = draft.random_patterns(draft.labels.size(), Purpose::weights);
    std::vector<std::uint32_t> seen(draft.settings.labels.sets.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> turns(patterns.size());
    for (const std::uint32_t pattern : patterns) {
        const std::uint32_t turn = seen[draft.labels[pattern]]++;
        turns[pattern] = {pattern >= draft.first_new_pattern ? turn / 2 : turn, pattern};
    }
    if (patterns.size() > most_patterns_of_many_classes) {
        auto sorted = turns;
        std::ranges::sort(sorted);
        std::erase_if(patterns, [&](std::uint32_t pattern) {
            return turns[pattern] >= sorted[most_patterns_of_many_classes];
        });
    }
    return {.fitted = group_copies(draft, patterns), .held_out = {}, .is_solved_exactly = true};
}

/// As many patterns as a bounded amount of work allows: new ones and each label's first few before the
/// others. The order follows from the patterns' own bytes, so that what is held out stays so when a model is
/// updated.
WeightSample bounded_sample(const ModelDraft& draft, const Partitions& partitions) {
    constexpr double most_counts = 6e7, most_products = 1e9;
    constexpr std::uint32_t first_few = 10;
    double counts_per_pattern = 0;
    const CountRows probes = draft.count_rows(partitions, draft.random_patterns(100, Purpose::sizing));
    for (const auto& row : probes)
        counts_per_pattern += static_cast<double>(row.size()) / static_cast<double>(probes.size());
    const double affordable =
        std::min(most_counts, most_products / static_cast<double>(draft.settings.labels.classes.size()));
    const std::size_t wanted =
        std::max(most_exact_patterns, static_cast<std::size_t>(affordable / counts_per_pattern));

    const PatternStore store(draft.sections);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order(store.size());
    const auto hash_of = [&](std::size_t pattern) {
        return scramble(checksum(store.packed(pattern), 0) + draft.settings.seed);
    };
    parallel_each(order.size(), [&](std::size_t i) { order[i] = {hash_of(i), i}; });
    std::ranges::sort(order);
    std::vector<std::uint32_t> seen(draft.settings.labels.sets.size()), chosen, others;
    std::vector<bool> must_be_fitted(order.size());
    for (const auto& [hash, pattern] : order) {
        const bool is_early = seen[draft.labels[pattern]]++ < first_few;
        const bool is_new = pattern >= draft.first_new_pattern && chosen.size() < wanted / 2;
        must_be_fitted[pattern] = is_early || is_new;
        (must_be_fitted[pattern] ? chosen : others).push_back(pattern);
    }
    others.resize(std::min(others.size(), wanted + most_held_out - std::min(wanted, chosen.size())));
    chosen.append_range(others);

    WeightSample sample;
    for (std::vector<std::uint32_t>& group : group_copies(draft, chosen)) {
        const std::uint32_t first = group.front();
        if (!must_be_fitted[first] && hash_of(first) % 10 == 0 && sample.held_out.size() < most_held_out) {
            sample.held_out.push_back(first);
        } else {
            sample.fitted.push_back(std::move(group));
        }
    }
    return sample;
}

}  // namespace

WeightSample sample_for_weights(const ModelDraft& draft, const Partitions& partitions) {
    const bool is_exact =
        draft.labels.size() <= most_exact_patterns || draft.settings.labels.classes.size() > many_classes;
    return is_exact ? sample_for_exact_solution(draft) : bounded_sample(draft, partitions);
}

}  // namespace claret
