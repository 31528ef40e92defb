#include "learn/trials.hpp"

#include "learn/ridge.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

constexpr std::size_t trial_patterns = 1000;

/// Up to trial_patterns patterns. Labels take turns, ten patterns at a time, so that even among a thousand
/// classes each sampled pattern has others of its kind.
std::vector<std::uint32_t> trial_sample(const ModelDraft& draft) {
    constexpr std::uint32_t turn = 10;
    const std::size_t label_count = draft.settings.labels.sets.size();
    const std::vector<std::uint32_t> place_of_label = Random(draft.settings.seed, 0).permutation(label_count);
    std::vector<std::uint32_t> taken(label_count);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> queue;
    for (const std::uint32_t pattern : draft.random_patterns(draft.labels.size(), Purpose::trials)) {
        const std::uint32_t label = draft.labels[pattern];
        if (taken[label] < trial_patterns)
            queue.emplace_back(taken[label]++ / turn * label_count + place_of_label[label], pattern);
    }
    std::ranges::stable_sort(queue, {}, &std::pair<std::uint64_t, std::uint32_t>::first);
    const std::size_t affordable = 50 + 200'000 * draft.labels.size() / (draft.settings.parts + 1);
    std::vector<std::uint32_t> sample(std::min({queue.size(), trial_patterns, affordable}));
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = queue[i].second;
    return sample;
}

/// The same labels, but without the classes that none of the `used` ones has.
Labels with_only(const Labels& all, std::span<const std::uint32_t> used) {
    std::map<std::uint32_t, std::uint32_t> numbers;
    Labels some{{}, std::vector<std::vector<std::uint32_t>>(all.sets.size())};
    for (const std::uint32_t label : used) {
        if (!some.sets[label].empty()) continue;
        for (const std::uint32_t index : all.sets[label])
            some.sets[label].push_back(numbers.try_emplace(index, numbers.size()).first->second);
    }
    some.classes.resize(numbers.size());
    return some;
}

Outcome outcome_of(const HeldOutScores& held_out, const Labels& labels) {
    Merit merit;
    const Calibration calibration = fit_calibration(held_out, labels, merit);
    const bool several = labels.several_per_pattern();
    Outcome outcome{std::vector<double>(held_out.scores.size()), std::vector<double>(held_out.size())};
    for (std::size_t pattern = 0; pattern < held_out.size(); ++pattern) {
        const auto probabilities =
            std::span(outcome.probabilities).subspan(pattern * held_out.classes, held_out.classes);
        calibration.apply(held_out.of(pattern), several, probabilities);
        // The squared error, which one badly wrong pattern cannot dominate as it would the log loss.
        for (std::size_t c = 0; c < held_out.classes; ++c) {
            outcome.losses[pattern] +=
                std::pow(probabilities[c] - (labels.includes(held_out.labels[pattern], c) ? 1 : 0), 2);
        }
    }
    return outcome;
}

}  // namespace

Trials::Trials(const ModelDraft& draft, const Grower& grower) : draft_(draft), grower_(grower) {
    const PatternStore store(draft.sections);
    const Groups groups = group_copies(draft, trial_sample(draft));
    const std::vector<std::uint32_t> sample = members_of(groups);
    labels_ = labels_of(draft, groups);
    classes_ = with_only(draft.settings.labels, members_of(labels_));
    patterns_.resize(sample.size());
    parallel_each(sample.size(), [&](std::size_t i) { patterns_[i] = store.pattern(sample[i]); });

    const Partitions partitions =
        partitions_of({}, list_signatures(draft, sample, most_signature_depths), grower.columns());
    const CountRows rows = rows_of(partitions);
    for (int depths = 1; depths <= most_signature_depths; ++depths) {
        Eigen::MatrixXf& shared = shared_by_depths_[depths];
        shared = shared_strengths(rows, partitions, partitions.first_signature(depths - 1),
                                  partitions.first_signature(depths));
        if (depths > 1) shared += shared_by_depths_[depths - 1];
    }
}

std::vector<Outcome> Trials::run(const std::vector<Choice>& choices) {
    for (const Choice& choice : choices) shared_by_trees(choice.longest_chain, choice.trees);
    std::vector<Outcome> outcomes(choices.size());
    parallel_each(
        choices.size(), [&](std::size_t i) { outcomes[i] = run(choices[i]); }, draft_.progress,
        "trying settings");
    return outcomes;
}

Outcome Trials::run(const Choice& choice) const {
    Eigen::MatrixXf kernel = normalised(shared_by_trees_.at({choice.longest_chain, choice.trees}));
    if (choice.signature_depths > 0) {
        const auto weight = static_cast<float>(choice.signature_weight);
        kernel = (1 - weight) * kernel + weight * normalised(shared_by_depths_[choice.signature_depths]);
    }
    return outcome_of(fit_ridge(std::move(kernel), choice.ridge, labels_, classes_, trial_patterns).held_out,
                      classes_);
}

CountRows Trials::rows_of(const Partitions& partitions) const {
    CountRows rows(patterns_.size());
    parallel_each(
        rows.size(),
        [&](std::size_t i) { rows[i] = counts_of(patterns_[i], draft_.settings.schema, partitions); },
        draft_.progress, "trying settings");
    return rows;
}

// A forest is the one of half its size and as many trees again.
const Eigen::MatrixXf& Trials::shared_by_trees(int longest_chain, std::size_t trees) {
    Eigen::MatrixXf& shared = shared_by_trees_[{longest_chain, trees}];
    if (shared.size() > 0) return shared;
    const std::size_t half = trees > fewest_trees ? trees / 2 : 0;
    const Partitions partitions =
        partitions_of(grower_.trees(longest_chain, half, trees), {}, grower_.columns());
    shared = shared_strengths(rows_of(partitions), partitions, half > 0 ? 1 : 0, partitions.size());
    if (half > 0) shared += shared_by_trees(longest_chain, half);
    return shared;
}

}  // namespace claret
