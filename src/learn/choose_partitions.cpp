#include "learn/choose_partitions.hpp"

#include <numeric>

#include "learn/grower.hpp"
#include "learn/ridge.hpp"
#include "search/database.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

constexpr std::size_t trial_patterns = 1000;
constexpr std::size_t fewest_trees = 4, trial_trees = 16, most_trees = 64;
/// Chains times trees, in one trial.
constexpr double most_trial_chains = 1.5e6;
constexpr int most_signature_depths = 7;

struct Choice {
    int longest_chain = 2;
    std::size_t trees = trial_trees;
    int signature_depths = 2;
    double signature_weight = 0.2;
    double ridge = 0.1;
};

/// Up to trial_patterns patterns. Labels take turns, ten patterns at a time, so that even among a thousand
/// classes each sampled pattern has others of its kind.
std::vector<std::uint32_t> trial_sample(const ModelDraft& draft) {
    constexpr std::uint32_t turn = 10;
    const std::size_t label_count = draft.settings.labels.sets.size();
    const std::vector<std::uint32_t> place_of_label = Random(draft.settings.seed, 0).permutation(label_count);
    std::vector<std::uint32_t> taken(label_count);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> queue;
    for (const std::uint32_t pattern : draft.random_patterns(draft.labels.size(), 1)) {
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

/// As many trees as the work for one pattern, the work for all of them and the size of the weights allow.
std::size_t affordable_trees(const ModelDraft& draft, const Grower& grower, int longest_chain,
                             std::size_t nodes_per_tree) {
    const double chains = grower.mean_chains(longest_chain) + 1,
                 patterns = static_cast<double>(draft.labels.size());
    const double weights = static_cast<double>(nodes_per_tree * (draft.settings.labels.classes.size() + 1));
    constexpr double most_for_one = 16'000, most_for_all = 5e7, most_weights = 1.2e7;
    const double limit = std::min({double{most_trees}, most_for_one / chains,
                                   most_for_all / (chains * patterns), most_weights / weights});
    return std::max(fewest_trees, static_cast<std::size_t>(limit));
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

/// What a choice made of each held-out pattern.
struct Outcome {
    std::vector<double> probabilities;  // pattern by pattern
    std::vector<double> losses;
};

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

/// Scores choices on a sample, by leave-one-out ridge regression.
class Trials {
public:
    Trials(const ModelDraft& draft, const Grower& grower) : draft_(draft), grower_(grower) {
        const PatternStore store(draft.sections);
        const std::vector<std::uint32_t> sample = trial_sample(draft);
        labels_ = draft.labels_of(sample);
        classes_ = with_only(draft.settings.labels, labels_);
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

    std::size_t size() const { return patterns_.size(); }

    std::vector<Outcome> run(const std::vector<Choice>& choices) {
        for (const Choice& choice : choices) shared_by_trees(choice.longest_chain, choice.trees);
        std::vector<Outcome> outcomes(choices.size());
        parallel_each(
            choices.size(), [&](std::size_t i) { outcomes[i] = run(choices[i]); }, draft_.progress,
            "trying settings");
        return outcomes;
    }

private:
    Outcome run(const Choice& choice) const {
        Eigen::MatrixXf kernel = normalised(shared_by_trees_.at({choice.longest_chain, choice.trees}));
        if (choice.signature_depths > 0) {
            const auto weight = static_cast<float>(choice.signature_weight);
            kernel = (1 - weight) * kernel + weight * normalised(shared_by_depths_[choice.signature_depths]);
        }
        return outcome_of(
            fit_ridge(std::move(kernel), choice.ridge, labels_, classes_, trial_patterns).held_out, classes_);
    }

    CountRows rows_of(const Partitions& partitions) const {
        CountRows rows(patterns_.size());
        parallel_each(
            rows.size(),
            [&](std::size_t i) { rows[i] = counts_of(patterns_[i], draft_.settings.schema, partitions); },
            draft_.progress, "trying settings");
        return rows;
    }

    /// A forest is the one of half its size and as many trees again.
    const Eigen::MatrixXf& shared_by_trees(int longest_chain, std::size_t trees) {
        Eigen::MatrixXf& shared = shared_by_trees_[{longest_chain, trees}];
        if (shared.size() > 0) return shared;
        const std::size_t half = trees > fewest_trees ? trees / 2 : 0;
        const Partitions partitions =
            partitions_of(grower_.trees(longest_chain, half, trees), {}, grower_.columns());
        shared = shared_strengths(rows_of(partitions), partitions, half > 0 ? 1 : 0, partitions.size());
        if (half > 0) shared += shared_by_trees(longest_chain, half);
        return shared;
    }

    const ModelDraft& draft_;
    const Grower& grower_;
    std::vector<Pattern> patterns_;
    std::vector<std::uint32_t> labels_;
    Labels classes_;
    std::array<Eigen::MatrixXf, most_signature_depths + 1> shared_by_depths_;
    std::map<std::pair<int, std::size_t>, Eigen::MatrixXf> shared_by_trees_;
};

/// The first choice, unless another's gain over it is larger than chance makes likely.
Choice convincing_best(Trials& trials, const std::vector<Choice>& choices) {
    if (choices.size() == 1) return choices.front();
    const std::vector<Outcome> outcomes = trials.run(choices);
    std::size_t best = 0;
    double best_gain = 0;
    for (std::size_t index = 1; index < choices.size(); ++index) {
        double gain = 0, squares = 0;
        for (std::size_t pattern = 0; pattern < outcomes[0].losses.size(); ++pattern) {
            const double difference = outcomes[0].losses[pattern] - outcomes[index].losses[pattern];
            gain += difference;
            squares += difference * difference;
        }
        // Shorter chains are faster, so they need less proof, and longer ones more.
        const int standard_errors = 1 + choices[index].longest_chain - choices[0].longest_chain;
        gain -= standard_errors * std::sqrt(squares);
        if (gain > best_gain) std::tie(best, best_gain) = std::pair(index, gain);
    }
    return choices[best];
}

/// The number of trees at which their randomness adds little to the squared error. It falls as 1 / trees, so
/// how far the probabilities of two forests lie apart measures it, with far less noise than their own losses
/// would.
std::size_t enough_trees(Trials& trials, const Choice& choice, Rule rule) {
    Choice small = choice;
    small.trees = choice.trees / 2;
    const std::vector<Outcome> outcomes = trials.run({small, choice});
    const double distance = std::inner_product(
        outcomes[0].probabilities.begin(), outcomes[0].probabilities.end(), outcomes[1].probabilities.begin(),
        0.0, std::plus(), [](double a, double b) { return (a - b) * (a - b); });
    const std::vector<double>& losses = outcomes[1].losses;
    constexpr double share_of_loss = 0.02, for_each_pattern = 0.0005;
    const double allowed = share_of_loss * std::accumulate(losses.begin(), losses.end(), 0.0) +
                           for_each_pattern * static_cast<double>(losses.size() + 1);
    // The sum rule has no weights to even out the trees.
    const double margin = rule == Rule::sum ? 2 : 1;
    // A few patterns cannot show that a small forest is enough.
    return std::max(
        losses.size() <= small_database ? trial_trees : fewest_trees,
        static_cast<std::size_t>(margin * static_cast<double>(choice.trees) * distance / allowed));
}

bool has_something_to_predict(const ModelDraft& draft) {
    constexpr std::size_t fewest_repeats = 8;
    const Labels& labels = draft.settings.labels;
    return labels.classes.size() > 1 && draft.labels.size() >= labels.classes.size() + fewest_repeats;
}

Choice choose(const ModelDraft& draft, const Grower& grower, Rule rule) {
    Choice choice;
    choice.longest_chain = std::min(choice.longest_chain, grower.longest_useful_chain());
    const std::size_t nodes_per_tree = grower.trees(choice.longest_chain, 0, 1).front().size();
    const auto affordable = [&](int longest_chain) {
        return affordable_trees(draft, grower, longest_chain, nodes_per_tree);
    };
    if (!has_something_to_predict(draft)) {
        choice.trees = affordable(choice.longest_chain);
        return choice;
    }

    // One setting at a time. Each list starts with the choice so far.
    Trials trials(draft, grower);
    const auto trees_to_try = [&](int longest_chain) {
        const double chains = grower.mean_chains(longest_chain) * static_cast<double>(trials.size()) + 1;
        return std::bit_floor(std::clamp(
            std::min(affordable(longest_chain), static_cast<std::size_t>(most_trial_chains / chains)),
            2 * fewest_trees, trial_trees));
    };
    choice.trees = trees_to_try(choice.longest_chain);
    std::vector<Choice> choices{choice};
    const auto vary = [&]() -> Choice& { return choices.emplace_back(choice); };
    const auto decide = [&] { choices = {choice = convincing_best(trials, choices)}; };
    for (const auto& [depths, weight] :
         {std::pair{0, 0.0}, {2, 0.5}, {4, 0.2}, {4, 0.5}, {7, 0.5}, {4, 0.8}, {7, 0.8}}) {
        vary().signature_depths = depths;
        choices.back().signature_weight = weight;
    }
    decide();
    for (int length = 1; length <= grower.longest_useful_chain(); ++length) {
        if (length == choice.longest_chain) continue;
        vary().longest_chain = length;
        choices.back().trees = std::min(choice.trees, trees_to_try(length));
    }
    decide();
    for (const double ridge : {1.0, 0.3, 0.03, 0.01}) vary().ridge = ridge;
    decide();
    choice.trees = std::min(enough_trees(trials, choice, rule), affordable(choice.longest_chain));
    return choice;
}

}  // namespace

void choose_partitions(ModelDraft& draft, Rule rule) {
    const Grower grower(draft);
    const Choice choice = choose(draft, grower, rule);
    // Matching costs more for each tree than the weighted rule does, and gains less from it.
    const bool matching_decides = rule == Rule::sum || draft.settings.labels.classes.empty();
    std::size_t most_matching_trees = matching_decides ? 16 : 4;
    if (rule == Rule::sum) most_matching_trees = 32;
    if (draft.labels.size() > most_exactly_searched) most_matching_trees = 2;
    const std::size_t matching_trees = std::min(choice.trees, most_matching_trees);
    std::vector<Tree> trees = grower.trees(choice.longest_chain, 0, matching_trees);
    auto signatures = list_signatures(draft, choice.signature_depths);
    grower.separate_look_alikes(trees, signatures);
    const std::size_t with_separating_trees = trees.size();
    if (!matching_decides)
        std::ranges::move(grower.trees(choice.longest_chain, matching_trees, choice.trees),
                          std::back_inserter(trees));
    Partitions::put_into(draft.sections, trees, signatures, with_separating_trees);
    draft.settings.signature_weight = choice.signature_weight;
    draft.settings.ridge = choice.ridge;
}

}  // namespace claret
