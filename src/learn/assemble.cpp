#include "learn/assemble.hpp"

#include <cmath>

#include "learn/fit_rules.hpp"
#include "model/model_parts.hpp"

namespace claret {
namespace {

/// Where p(U, L) only ranks the matches. A lower P0 spreads it over many patterns, and each would have to be
/// matched.
constexpr double p0_for_ranking = 200;

void keep_record(Settings& settings, Rule rule, HeldOutRecord record) {
    settings.rule = rule;
    settings.held_out = record.patterns;
    settings.held_out_accuracy = record.merit.accuracy;
    settings.typicalities = std::move(record.typicalities);
    std::ranges::sort(settings.typicalities);
}

// The sum rule is slower and is judged on fewer patterns, so it has to win by more than chance would give it.
bool sum_is_better(const HeldOutRecord& sum, const HeldOutRecord& weighted) {
    const double accuracy = weighted.merit.accuracy;
    const double chance = 2 * std::sqrt(accuracy * (1 - accuracy) / static_cast<double>(sum.patterns + 1));
    return sum.merit.loss < weighted.merit.loss && sum.merit.accuracy > accuracy + chance;
}

void fit_rule(ModelDraft& draft, const Partitions& partitions, const Assembly& assembly) {
    Settings& settings = draft.settings;
    const Database database(draft.sections, settings.schema, partitions, settings.labels.sets.size());
    const auto try_sum_rule = [&](Cost& cost) {
        return fit_sum_rule(draft, database, cost, assembly.keep_cost);
    };
    const bool has_too_many_classes = settings.labels.classes.size() > most_weighted_classes / 2;
    if (assembly.rule == Rule::sum || (assembly.rule == Rule::automatic && has_too_many_classes))
        return keep_record(settings, Rule::sum, try_sum_rule(settings.cost));

    Sections with_weights = draft.sections;
    HeldOutRecord weighted = fit_weighted_rule(draft, partitions, assembly.earlier, with_weights);
    if (assembly.rule == Rule::automatic && database.size() <= most_patterns_for_sum_rule) {
        Cost cost = settings.cost;
        if (HeldOutRecord sum = try_sum_rule(cost); sum_is_better(sum, weighted)) {
            settings.cost = cost;
            return keep_record(settings, Rule::sum, std::move(sum));
        }
    }
    if (!assembly.keep_cost) settings.cost.p0 = p0_for_ranking;
    draft.sections = std::move(with_weights);
    keep_record(settings, Rule::weighted, std::move(weighted));
}

}  // namespace

Model assemble(ModelDraft draft, const Assembly& assembly) {
    Settings& settings = draft.settings;
    const Partitions partitions(draft.sections, columns_of(settings.schema));
    const PatternStore store(draft.sections);
    const auto counts = [&](std::size_t i) {
        return counts_of(store.pattern(i), settings.schema, partitions, Tracer::matching_counts);
    };
    Database::put_index(draft.sections, counts, partitions, settings.cost, draft.progress);
    if (!settings.labels.classes.empty()) {
        fit_rule(draft, partitions, assembly);
    } else {
        keep_record(settings, Rule::sum, {});
        if (!assembly.keep_cost) settings.cost.p0 = p0_for_ranking;
    }
    settings.put_into(draft.sections);
    return Model(std::make_shared<const ModelParts>(std::move(draft.sections)));
}

}  // namespace claret
