#include <cmath>

#include "claret/error.hpp"
#include "claret/model.hpp"
#include "model/model_parts.hpp"
#include "search/search.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// How far pruning may move a class's probability under the sum rule, and a match's probability.
constexpr double class_tolerance = 0.001, share_tolerance = 0.01;
/// classify() ranks a match by p(U, L) times this power of its class's probability.
constexpr double class_exponent = 12;
constexpr std::size_t most_shortlisted_matches = 100;

/// One pattern's way through a model.
class Query {
public:
    Query(const ModelParts& model, const Pattern& unknown, const QueryOptions& options, bool needs_search)
        : model_(model),
          settings_(model.settings),
          options_(options),
          searches_(needs_search || options.top > 0) {
        local_tracer().trace(unknown, settings_.schema, model.partitions,
                             searches_ ? Tracer::with_ends : Tracer::counts_only, footprint);
        answer_.truncated = footprint.truncated;
        if (options.top > 0) outline.draw(unknown, local_tracer().chains(), settings_.schema);
        if (!searches_) return;
        // A shortlist is no use when more matches are wanted than it can be relied on to hold.
        const bool everyone = options.exhaustive || options.top > most_shortlisted_matches;
        search.start(model.database(), settings_.cost, footprint,
                     {.everyone = everyone, .pattern = &unknown});
        answer_.truncated |= model.database().shortlists() && !everyone;
    }

    Answer classify() && {
        answer_.probabilities.assign(settings_.labels.classes.size(), 0);
        const float typicality = settings_.rule == Rule::weighted ? apply_weighted_rule() : apply_sum_rule();
        answer_.fit = fit_of(typicality, settings_.typicalities);
        if (!options_.reject || answer_.fit >= options_.min_fit) {
            answer_.best_class =
                std::ranges::max_element(answer_.probabilities) - answer_.probabilities.begin();
        }
        if (options_.top > 0) add_matches(label_bonuses());
        return std::move(answer_);
    }

    Answer match() && {
        if (options_.top > 0) add_matches({});
        return std::move(answer_);
    }

private:
    // Each rule returns how typical the pattern is of the learned ones.
    float apply_weighted_rule() {
        scores.resize(answer_.probabilities.size());
        if (searches_) local_tracer().complete(footprint, model_.partitions, whole_footprint);
        model_.weights().score((searches_ ? whole_footprint : footprint).counts, scores);
        settings_.calibration.apply(scores, settings_.labels.several_per_pattern(), answer_.probabilities);
        return settings_.typicality.of(scores);
    }

    float apply_sum_rule() {
        if (options_.exhaustive) search.best(model_.store.size());
        search.settle_classes(class_tolerance);
        const double log_total = search.log_total();
        for (const Search::Candidate& candidate : search.candidates()) {
            if (!candidate.matched) continue;
            for (const std::uint32_t index :
                 settings_.labels.sets[model_.database().labels()[candidate.pattern]]) {
                answer_.probabilities[index] += std::exp(candidate.log_probability - log_total);
            }
        }
        for (double& probability : answer_.probabilities) probability = std::min(probability, 1.0);
        const Search::Candidate best = search.best(1).front();
        return static_cast<float>(similarity(best.pair_mass, best.shared_mass));
    }

    /// Matches of probable classes come first, so that the matches shown beside a class speak for it.
    std::vector<double> label_bonuses() const {
        std::vector<double> bonuses;
        bonuses.reserve(settings_.labels.sets.size());
        for (const auto& set : settings_.labels.sets) {
            double probability = 1e-9;
            for (const std::uint32_t index : set)
                probability = std::max(probability, answer_.probabilities[index]);
            bonuses.push_back(class_exponent * std::log(probability));
        }
        return bonuses;
    }

    void add_matches(std::span<const double> label_bonuses) {
        if (options_.exhaustive && !model_.database().shortlists()) search.best(model_.store.size());
        search.settle_shares(share_tolerance);
        if (options_.as_shard) search.settle_total(share_tolerance);
        const std::vector<Search::Candidate> best = search.best(options_.top, label_bonuses);
        const double log_total = answer_.log_total = search.log_total();
        for (const Search::Candidate& candidate : best) {
            const std::shared_ptr<const Traced> learned = model_.database().traced(candidate.pattern);
            answer_.truncated |= learned->footprint.truncated;
            answer_.matches.push_back(
                {.index = candidate.pattern,
                 .pattern = {learned, &learned->pattern},
                 .probability = std::exp(candidate.log_probability - log_total),
                 .log_probability = candidate.log_probability,
                 .similarity = similarity(candidate.pair_mass, candidate.shared_mass),
                 .mapping = map_parts({learned->footprint, learned->outline}, {footprint, outline},
                                      search.rematch(candidate.pattern, *learned), settings_.schema),
                 .mere_look_alike = candidate.mere_look_alike});
        }
    }

    // Buffers that outlive a query, so that the next one on this thread does not allocate.
    static inline thread_local Footprint footprint, whole_footprint;
    static inline thread_local Outline outline;
    static inline thread_local Search search;
    static inline thread_local std::vector<float> scores;

    const ModelParts& model_;
    const Settings& settings_;
    const QueryOptions& options_;
    bool searches_;
    Answer answer_;
};

template <class Ask>
std::vector<Answer> ask_each(std::span<const Pattern> unknown, const Progress& progress,
                             std::string_view stage, const Ask& ask) {
    std::vector<Answer> answers(unknown.size());
    parallel_each(unknown.size(), [&](std::size_t i) { answers[i] = ask(unknown[i]); }, progress, stage);
    return answers;
}

}  // namespace

Answer Model::classify(const Pattern& unknown, const QueryOptions& options) const {
    if (classes().empty())
        throw InputError("the model was learned without classes, so it can match but not classify");
    return Query(*parts_, unknown, options, parts_->settings.rule == Rule::sum).classify();
}

Answer Model::match(const Pattern& unknown, const QueryOptions& options) const {
    return Query(*parts_, unknown, options, false).match();
}

std::vector<Answer> Model::classify(std::span<const Pattern> unknown, const QueryOptions& options) const {
    return ask_each(unknown, options.progress, "classifying",
                    [&](const Pattern& each) { return classify(each, options); });
}

std::vector<Answer> Model::match(std::span<const Pattern> unknown, const QueryOptions& options) const {
    return ask_each(unknown, options.progress, "matching",
                    [&](const Pattern& each) { return match(each, options); });
}

}  // namespace claret
