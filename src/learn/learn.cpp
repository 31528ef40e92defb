#include "claret/error.hpp"
#include "learn/assemble.hpp"
#include "learn/choose_partitions.hpp"

namespace claret {
namespace {

/// For a relative cost, until held-out patterns say otherwise.
constexpr double default_p0 = 50;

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
    // Broader statements make the sum rule more accurate under noise, and each matching slower.
    if (options.rule == Rule::sum) settings.cost.specific_parts = 2;
    std::move(collector).put_into(draft);
    choose_partitions(draft, options.rule);
    return assemble(std::move(draft), {.rule = options.rule, .keep_cost = options.p0.has_value()});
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
