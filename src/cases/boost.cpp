#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "cases/weighing.hpp"
#include "claret/error.hpp"

namespace claret::cases {
namespace {

constexpr std::size_t window_branches = 64;
constexpr std::string_view boosting_stage = "boosting";

/// The distinct sets of hypotheses.
struct Outcomes {
    std::vector<std::size_t> of_case;
    std::size_t count = 0;
};

Outcomes outcomes_of(const Table& table) {
    std::map<std::vector<std::string_view>, std::size_t> numbers;
    Outcomes outcomes;
    for (const Case& item : table.cases) {
        std::vector<std::string_view> names(item.hypotheses.begin(), item.hypotheses.end());
        std::ranges::sort(names);
        outcomes.of_case.push_back(numbers.emplace(std::move(names), numbers.size()).first->second);
    }
    outcomes.count = numbers.size();
    return outcomes;
}

/// A quantity for each side of an event.
struct Sides {
    Weight agreeing;
    Weight disagreeing;
};

bool is_unknown(const Finding& finding) {
    return finding.capped == 0.5;
}

bool is_partial(const Finding& finding) {
    return finding.capped > 0 && finding.capped < 1 && !is_unknown(finding);
}

/// The boosting step of one known or partial event.
class Step {
public:
    Step(const Table& table, const Outcomes& outcomes, const Finding& finding)
        : partial(is_partial(finding)),
          known_share(2 * std::abs(finding.capped - 0.5)),
          unknown_share(std::min(finding.capped, 1 - finding.capped)),
          outcomes_(outcomes) {
        shares_.reserve(table.cases.size());
        for (const Case& item : table.cases) {
            const Cell& cell = item.cells[finding.event];
            Weight same(cell.confidence), opposite(1 - cell.confidence);
            if (finding.capped < 0.5) std::swap(same, opposite);
            const Weight relevance(cell.relevance);
            shares_.push_back({Weight(1 - cell.relevance) + relevance * same, relevance * opposite});
        }
    }

    /// Turns a branch into its known branch.
    void take_as_known(Weights& weights) const {
        const std::vector<Sides> factors = outcome_factors(weights);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const Sides& factor = factors[outcomes_.of_case[i]];
            weights[i] *= factor.agreeing * shares_[i].agreeing + factor.disagreeing * shares_[i].disagreeing;
        }
    }

    void take_as_unknown(Weights& weights) const {
        for (Weight& weight : weights) weight *= unknown_share;
    }

    const bool partial;
    const Weight known_share;
    const Weight unknown_share;

private:
    /// Each outcome keeps its agreeing weight, spread so that the same share agrees in all of them.
    std::vector<Sides> outcome_factors(const Weights& weights) const {
        std::vector<Sides> sides(outcomes_.count);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            Sides& sum = sides[outcomes_.of_case[i]];
            sum.agreeing += weights[i] * shares_[i].agreeing;
            sum.disagreeing += weights[i] * shares_[i].disagreeing;
        }
        const Weight odds = mean_odds_against(sides);
        const Weight agreeing = known_share / (Weight(1) + odds);
        for (Sides& side : sides) {
            if (side.agreeing.is_zero()) {
                side = {};
            } else {
                side = {agreeing, odds.is_zero() ? odds : agreeing * odds * side.agreeing / side.disagreeing};
            }
        }
        return sides;
    }

    /// The geometric mean over the outcomes that survive.
    static Weight mean_odds_against(const std::vector<Sides>& sums) {
        Weight product(1);
        std::size_t live = 0;
        for (const Sides& sum : sums) {
            if (sum.agreeing.is_zero()) continue;
            product *= sum.disagreeing / sum.agreeing;
            ++live;
        }
        return live == 0 ? Weight() : product.root(live);
    }

    const Outcomes& outcomes_;
    std::vector<Sides> shares_;  // of each case
};

void add_branch(Weights& sum, const Weights& branch) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += branch[i];
}

/// Halves the list by adding up neighbours, which differ only in their oldest choice.
void forget_oldest_choice(std::vector<Weights>& branches) {
    std::vector<Weights> merged(branches.size() / 2);
    tbb::parallel_for(std::size_t{0}, merged.size(), [&](std::size_t i) {
        merged[i] = std::move(branches[2 * i]);
        add_branch(merged[i], branches[2 * i + 1]);
    });
    branches = std::move(merged);
}

/// A branch's position spells its choices in binary, with the latest in the top bit.
Weights boost_with_merging(const Table& table, const Outcomes& outcomes, std::span<const Finding> findings,
                           std::size_t max_branches, const Progress& progress) {
    std::vector<Weights> branches{initial_weights(table)};
    for (std::size_t done = 0; done < findings.size(); ++done) {
        report(progress, boosting_stage, done, findings.size());
        if (is_unknown(findings[done])) continue;
        const Step step(table, outcomes, findings[done]);
        const std::size_t count = branches.size();
        if (step.partial) branches.resize(2 * count);
        tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
            if (step.partial) step.take_as_unknown(branches[count + i] = branches[i]);
            step.take_as_known(branches[i]);
        });
        if (branches.size() > max_branches) forget_oldest_choice(branches);
    }
    while (branches.size() > 1) forget_oldest_choice(branches);
    return std::move(branches[0]);
}

/// Walks the whole tree of branches depth first. Sums follow the tree, so threads cannot change them.
class ExactBoost {
public:
    ExactBoost(const Table& table, const Outcomes& outcomes, std::span<const Finding> findings,
               const Progress& progress)
        : table_(table), progress_(progress), partial_events_(std::ranges::count_if(findings, is_partial)) {
        if (partial_events_ > max_exact_partial_events) {
            throw InputError(fmt::format(
                "{} events are partly known, and exact boosting takes at most {}; use --boost window",
                partial_events_, max_exact_partial_events));
        }
        for (const Finding& finding : findings) {
            if (!is_unknown(finding)) steps_.emplace_back(table, outcomes, finding);
        }
    }

    Weights run() {
        Weights weights = initial_weights(table_);
        descend(weights, steps_, partial_events_);
        return weights;
    }

private:
    // The splits above these stay on the calling thread, which reports progress.
    static constexpr std::size_t parallel_splits = 8;

    /// Replaces a branch by the sum of its leaves.
    void descend(Weights& known, std::span<const Step> steps, std::size_t splits) {
        if (splits == std::min(partial_events_, parallel_splits)) {
            report(progress_, boosting_stage, subtrees_done_++, std::size_t{1} << (partial_events_ - splits));
        }
        for (; !steps.empty() && !steps[0].partial; steps = steps.subspan(1)) steps[0].take_as_known(known);
        if (steps.empty()) return;

        Weights unknown = known;
        const auto follow_known = [&] {
            steps[0].take_as_known(known);
            descend(known, steps.subspan(1), splits - 1);
        };
        const auto follow_unknown = [&] {
            steps[0].take_as_unknown(unknown);
            descend(unknown, steps.subspan(1), splits - 1);
        };
        if (splits > parallel_splits) {
            follow_known();
            follow_unknown();
        } else {
            tbb::parallel_invoke(follow_known, follow_unknown);
        }
        add_branch(known, unknown);
    }

    const Table& table_;
    const Progress& progress_;
    std::size_t partial_events_;
    std::vector<Step> steps_;
    std::size_t subtrees_done_ = 0;
};

}  // namespace

Weights boosted_weights(const Table& table, std::span<const Finding> findings, Boost method,
                        const Progress& progress) {
    const Outcomes outcomes = outcomes_of(table);
    if (method == Boost::exact) return ExactBoost(table, outcomes, findings, progress).run();
    return boost_with_merging(table, outcomes, findings, method == Boost::window ? window_branches : 1,
                              progress);
}

}  // namespace claret::cases
