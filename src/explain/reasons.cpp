#include <algorithm>
#include <map>
#include <utility>

#include "claret/explain.hpp"
#include "model/model_parts.hpp"
#include "search/search.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// More are put into words than are kept, because partitions of different trees often read alike.
constexpr std::size_t described_reasons = 16, kept_reasons = 3;

/// The log odds that a unit of score is worth between these two. The calibration is not a straight line.
double mean_slope(const Calibration& calibration, const std::array<float, 2>& scores) {
    std::array<double, 2> probabilities{};
    calibration.apply(scores, false, probabilities);
    const double slope = std::log(probabilities[0] / probabilities[1]) / (double{scores[0]} - scores[1]);
    return std::isnormal(slope) ? slope : calibration.sharpness;
}

/// Each partition's part of the difference between the scores of the best class and the second.
std::vector<Reason> weigh_classes(const ModelParts& model, std::span<const Count> counts,
                                  Explanation& explanation) {
    const TableLayout& layout = model.weights().layout();
    const std::size_t best = explanation.answer.best_class.value_or(0);
    std::vector<float> scores(layout.classes);
    model.weights().score(counts, scores);
    const float best_score = std::exchange(scores[best], -std::numeric_limits<float>::infinity());
    const std::size_t second = std::ranges::max_element(scores) - scores.begin();
    if (second == best) return {};
    explanation.rival_class = second;

    std::vector<Reason> reasons;
    const double slope = mean_slope(model.settings.calibration, {best_score, scores[second]});
    const Blocks blocks(counts, model.partitions, layout.signature_weight);
    for (int block = 0; block < 2; ++block) {
        const double scale = slope * blocks.scales[block];
        for (const auto [partition, chains] : blocks.counts[block]) {
            if (!layout.has_rows(partition)) continue;
            const std::size_t row = layout.row_for(partition, strength(chains));
            reasons.push_back(
                {.partition = partition,
                 .weight = scale * (model.weights().weight(row, best) - model.weights().weight(row, second)),
                 .chains = chains});
        }
    }
    return reasons;
}

/// The best learned pattern among those whose label is `wanted`.
std::optional<std::uint32_t> best_pattern(const ModelParts& model, Search& search,
                                          const std::function<bool(std::uint32_t label)>& wanted) {
    std::vector<double> bonuses(model.settings.labels.sets.size());
    for (std::uint32_t label = 0; label < bonuses.size(); ++label)
        bonuses[label] = wanted(label) ? 0 : Search::barred;
    const std::vector<Search::Candidate> best = search.best(1, bonuses);
    return best.empty() ? std::nullopt : std::optional(best.front().pattern);
}

/// The two learned patterns to compare. Sets the rival class too.
std::array<std::optional<std::uint32_t>, 2> contenders(const ModelParts& model, const Footprint& unknown,
                                                       Explanation& explanation) {
    Search search;
    search.start(model.database(), model.settings.cost, unknown);
    if (!explanation.answer.best_class) {
        const std::vector<Search::Candidate> best = search.best(2);
        return {best.front().pattern, best.size() > 1 ? std::optional(best.back().pattern) : std::nullopt};
    }
    const Labels& labels = model.settings.labels;
    const auto has_class = [&, best = *explanation.answer.best_class](std::uint32_t label) {
        return labels.includes(label, best);
    };
    const std::optional<std::uint32_t> rival = best_pattern(model, search, std::not_fn(has_class));
    if (rival) explanation.rival_class = labels.sets[model.database().labels()[*rival]].front();
    return {best_pattern(model, search, has_class), rival};
}

/// Each partition's part of log p(U, best) - log p(U, rival), by counts. No rival is like an empty one.
std::vector<Reason> weigh_patterns(const ModelParts& model, const Footprint& unknown,
                                   Explanation& explanation) {
    const Cost& cost = model.settings.cost;
    std::map<std::uint32_t, Reason> by_partition;
    const auto add_counts = [&](std::span<const Count> counts, std::uint32_t Reason::* whose) {
        for (const auto [partition, chains] : counts) by_partition[partition].*whose = chains;
        return cost.mass(chains_by_extensions(counts, model.partitions));
    };
    const double own_mass = add_counts(unknown.counts, &Reason::chains);
    // Returns what one missing chain costs in a match with that pattern.
    const auto add_pattern = [&](std::optional<std::uint32_t> index, std::shared_ptr<const Pattern>& pattern,
                                 std::uint32_t Reason::* whose) {
        double pair_mass = own_mass;
        if (index) {
            const std::shared_ptr<const Traced> traced = model.database().traced(*index);
            pattern = {traced, &traced->pattern};
            pair_mass += add_counts(traced->footprint.counts, whose);
        }
        return -cost.log_probability(pair_mass, 0) / pair_mass;
    };
    const auto [best, rival] = contenders(model, unknown, explanation);
    const double best_price = add_pattern(best, explanation.best, &Reason::best_chains);
    const double rival_price = add_pattern(rival, explanation.rival, &Reason::rival_chains);

    std::vector<Reason> reasons;
    for (auto& [partition, reason] : by_partition) {
        if (reason.best_chains == reason.rival_chains) continue;
        const double chains = reason.chains;
        reason.partition = partition;
        reason.weight = (rival_price * std::abs(chains - reason.rival_chains) -
                         best_price * std::abs(chains - reason.best_chains)) /
                        cost.branching(model.partitions.extensions(partition));
        reasons.push_back(reason);
    }
    return reasons;
}

Explanation without_words(const Model& model, const Pattern& unknown, std::size_t top) {
    const ModelParts& parts = model.parts();
    Explanation explanation;
    explanation.answer =
        model.classes().empty() ? model.match(unknown, {.top = top}) : model.classify(unknown, {.top = top});
    const bool weighted = parts.settings.rule == Rule::weighted && !model.classes().empty();
    Footprint footprint;
    local_tracer().trace(unknown, parts.settings.schema, parts.partitions,
                         weighted ? Tracer::counts_only : Tracer::with_ends, footprint);
    std::vector<Reason> reasons = weighted ? weigh_classes(parts, footprint.counts, explanation)
                                           : weigh_patterns(parts, footprint, explanation);
    std::ranges::stable_sort(reasons, std::greater(),
                             [](const Reason& reason) { return std::abs(reason.weight); });
    for (const Reason& reason : reasons) {
        if (reason.weight == 0) break;
        Reasons& side = reason.weight > 0 ? explanation.in_favour : explanation.against;
        ++side.partitions;
        side.weight += reason.weight;
        if (side.strongest.size() < described_reasons) side.strongest.push_back(reason);
    }
    return explanation;
}

/// Partitions with the same counts and the same weight mostly hold the very same chains.
bool repeats(const Reason& a, const Reason& b) {
    return a.words == b.words || std::tie(a.weight, a.chains, a.best_chains, a.rival_chains) ==
                                     std::tie(b.weight, b.chains, b.best_chains, b.rival_chains);
}

/// Among equally strong reasons the shortest wording stays.
void keep_distinct(std::vector<Reason>& reasons) {
    std::ranges::stable_sort(reasons, {}, [](const Reason& reason) {
        return std::pair(-std::abs(reason.weight), reason.words.size());
    });
    std::vector<Reason> kept;
    for (const Reason& reason : reasons) {
        if (kept.size() < kept_reasons && std::ranges::none_of(kept, std::bind_front(repeats, reason)))
            kept.push_back(reason);
    }
    reasons = std::move(kept);
}

}  // namespace

std::vector<Explanation> explain(const Model& model, std::span<const Pattern> unknown,
                                 const ExplainOptions& options) {
    std::vector<Explanation> explanations(unknown.size());
    parallel_each(
        unknown.size(),
        [&](std::size_t i) { explanations[i] = without_words(model, unknown[i], options.top); },
        options.progress, "explaining");

    std::vector<std::vector<Reason>*> lists;
    std::vector<std::uint32_t> partitions;
    for (Explanation& explanation : explanations) {
        for (Reasons* side : {&explanation.in_favour, &explanation.against}) {
            lists.push_back(&side->strongest);
            for (const Reason& reason : side->strongest) partitions.push_back(reason.partition);
        }
    }
    std::vector<std::string> words = model.describe(partitions);
    auto next = words.begin();
    for (std::vector<Reason>* list : lists) {
        for (Reason& reason : *list) reason.words = std::move(*next++);
        keep_distinct(*list);
    }
    return explanations;
}

}  // namespace claret
