#include <cmath>

#include "claret/error.hpp"
#include "learn/choose_partitions.hpp"
#include "learn/fit_rules.hpp"
#include "model/model_parts.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// For a relative cost, until held-out patterns say otherwise.
constexpr double default_p0 = 50;

void keep_record(Settings& settings, HeldOutRecord record) {
    settings.held_out = record.patterns;
    settings.held_out_accuracy = record.merit.accuracy;
    settings.typicalities = std::move(record.typicalities);
    std::ranges::sort(settings.typicalities);
}

void fit_rule(ModelDraft& draft, const Partitions& partitions, const LearnOptions& options) {
    Settings& settings = draft.settings;
    const Database database(draft.sections, settings.schema, partitions, settings.labels.sets.size());
    HeldOutRecord sum = fit_sum_rule(draft, database, options.p0.has_value());
    if (options.rule == Rule::sum) return keep_record(settings, std::move(sum));

    Sections with_weights = draft.sections;
    HeldOutRecord weighted = fit_weighted_rule(draft, partitions, with_weights);
    // The sum rule is judged on fewer patterns and is slower, so it has to win by more than chance would give
    // it.
    const double error = 1 - weighted.merit.accuracy;
    const double chance = 2 * std::sqrt(error * (1 - error) / static_cast<double>(sum.patterns + 1));
    const bool sum_is_better =
        sum.merit.loss < weighted.merit.loss && sum.merit.accuracy > weighted.merit.accuracy + chance;
    if (options.rule == Rule::automatic && sum_is_better) return keep_record(settings, std::move(sum));
    settings.rule = Rule::weighted;
    draft.sections = std::move(with_weights);
    keep_record(settings, std::move(weighted));
}

/// `feed(take)` calls `take` with each pattern.
template <class Feed>
Model learn_from(const Feed& feed, const LearnOptions& options) {
    if (options.p0 && !(*options.p0 > 0 && *options.p0 <= 1e12))
        throw UsageError("P0 must be above 0 and at most 1e12");
    SchemaBuilder schema(options.invariant, options.ignore);
    Collector collector(options.use_classes);
    feed([&](const Pattern& pattern) {
        schema.add(pattern);
        collector.add(pattern);
        report(options.progress, "reading patterns", collector.size(), 0);
    });
    if (collector.size() == 0) throw InputError("there are no patterns to learn from");

    ModelDraft draft;
    draft.progress = options.progress;
    Settings& settings = draft.settings;
    settings.schema = schema.build();
    settings.seed = options.seed;
    settings.cost = {.p0 = options.p0.value_or(default_p0), .relative = !options.p0};
    std::move(collector).put_into(draft);
    choose_partitions(draft, options.rule);

    const Partitions partitions(draft.sections, columns_of(settings.schema));
    const PatternStore store(draft.sections);
    CountRows rows(store.size());
    parallel_each(
        rows.size(),
        [&](std::size_t i) { rows[i] = counts_of(store.pattern(i), settings.schema, partitions, Tracer::matching_counts); },
        draft.progress, "counting chains");
    Database::put_index(draft.sections, rows, partitions, settings.cost);
    if (!settings.labels.classes.empty()) fit_rule(draft, partitions, options);
    settings.put_into(draft.sections);
    return Model(std::make_shared<const ModelParts>(std::move(draft.sections)));
}

}  // namespace

Model learn(const PatternSource& source, const LearnOptions& options) {
    return learn_from(
        [&](const auto& take) {
            source([&](std::span<Pattern> batch) { std::ranges::for_each(batch, take); });
        },
        options);
}

Model learn(std::span<const Pattern> patterns, const LearnOptions& options) {
    return learn_from([&](const auto& take) { std::ranges::for_each(patterns, take); }, options);
}

}  // namespace claret
