#include "learn/choose_partitions.hpp"

#include <numeric>

#include "learn/trials.hpp"
#include "search/database.hpp"

namespace claret {
namespace {

constexpr std::size_t most_trees = 64;
/// Chains times trees, in one trial.
constexpr double most_trial_chains = 1.5e6;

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
