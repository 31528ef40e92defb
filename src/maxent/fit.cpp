#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "claret/error.hpp"
#include "maxent/columns.hpp"
#include "maxent/induction.hpp"
#include "maxent/options.hpp"
#include "maxent/report.hpp"
#include "maxent/solver.hpp"

namespace claret::maxent {
namespace {

constexpr std::size_t max_enumerated_features = 24;

/// Beyond this much effect on a score, rounding swallows the steps that would bring a parameter back.
constexpr double max_initial_effect = 1e6;

/// The first fit, and then one more for each added candidate.
class Run {
public:
    Run(const Events& events, const Options& options, const Candidates& candidates, const Observer& observer)
        : events_(events),
          options_(options),
          candidates_(candidates),
          observer_(observer),
          design_(events.frequencies),
          additions_(std::min<std::size_t>(options.add, candidates.columns.size())) {
        check(options, !candidates.columns.empty());
        check_tables(events, candidates);
        choose_active_columns();
        for (const Column& column : candidates.columns) {
            if (is_constant(column, design_.event_count(), Values::binary)) {
                throw InputError(
                    fmt::format("{}: candidate '{}' is constant", candidates.place, column.name));
            }
        }
        position_.events_digest = digest(events);
        position_.candidates_digest = digest(candidates);
    }

    void start_from(const std::vector<double>& initial) {
        const auto is_finite = [](double value) { return std::isfinite(value); };
        if (!initial.empty() &&
            (initial.size() != events_.columns.size() || !std::ranges::all_of(initial, is_finite))) {
            throw InputError(
                fmt::format("initial parameters: expected {} finite numbers", events_.columns.size()));
        }
        for (std::size_t index = 0; index < active_.size(); ++index) {
            double parameter = initial.empty() ? 0 : initial[active_[index]];
            if (std::abs(parameter) * design_.features()[index].range > max_initial_effect) {
                warn(fmt::format("'{}' starts from 0, because {} is too large to fit from",
                                 events_.columns[active_[index]].name, std::exchange(parameter, 0)));
            }
            position_.parameters.push_back(parameter);
        }
        position_.chain = {std::mt19937_64(options_.seed), std::vector<std::uint8_t>(active_.size())};
    }

    void continue_from(const Checkpoint& checkpoint) {
        const auto require = [&](bool holds, std::string_view cause) {
            if (!holds) throw InputError(fmt::format("{}: {}", checkpoint.place, cause));
        };
        require(checkpoint.position != nullptr, "the checkpoint is empty");
        const Position& saved = *checkpoint.position;
        require(saved.events_digest == position_.events_digest, "the checkpoint was made from other events");
        require(saved.candidates_digest == position_.candidates_digest,
                "the checkpoint was made with other candidates");
        const std::set<std::size_t> added(saved.added.begin(), saved.added.end());
        require(added.size() == saved.added.size() && added.size() <= additions_ &&
                    (added.empty() || *added.rbegin() < candidates_.columns.size()) &&
                    saved.parameters.size() == active_.size() + added.size(),
                "the checkpoint's features do not match the input files");
        position_ = saved;
        for (const std::size_t index : saved.added) design_.add(candidates_.columns[index], Values::binary);
    }

    Result finish() {
        while (true) {
            const auto model =
                options_.sampling == Sampling::corpus ? corpus_model(design_) : bit_vector_model(design_);
            const Ending ending = solve(design_, *model, options_, position_, [this] { after_iteration(); });
            warn_of(ending);
            if (position_.added.size() == additions_) return result(*model, ending);
            add_best_candidate();
        }
    }

private:
    void warn(const std::string& message) const {
        if (observer_.warn) observer_.warn(message);
    }

    void choose_active_columns() {
        for (std::size_t index = 0; index < events_.columns.size(); ++index) {
            const Column& column = events_.columns[index];
            if (is_constant(column, design_.event_count(), options_.values)) {
                const bool flattened = !is_constant(column, design_.event_count(), Values::integer);
                warn(fmt::format("{}: '{}' is constant{}, and is ignored", events_.place, column.name,
                                 flattened ? " without --values integer" : ""));
            } else {
                active_.push_back(index);
                design_.add(column, options_.values);
            }
        }
        if (active_.empty()) {
            throw InputError(fmt::format("{}: no active feature: every column is constant", events_.place));
        }
        const std::size_t count = active_.size() + additions_;
        if (options_.sampling == Sampling::enumerated && count > max_enumerated_features) {
            throw InputError(fmt::format(
                "{}: {} active features{}, but --sampling enum takes at most {}; use corpus or mc",
                events_.place, count, additions_ > 0 ? " with those to be added" : "",
                max_enumerated_features));
        }
    }

    Checkpoint checkpoint() const { return {options_, std::make_shared<const Position>(position_)}; }

    void after_iteration() const {
        if (observer_.wants_checkpoint && observer_.take_checkpoint && observer_.wants_checkpoint()) {
            observer_.take_checkpoint(checkpoint());
        }
        if (additions_ > 0) {
            report(observer_.progress, "adding features", position_.added.size(), additions_);
        } else {
            const bool runs_to_limit = options_.sampling == Sampling::monte_carlo;
            report(observer_.progress, "fitting", position_.iterations,
                   runs_to_limit ? iteration_limit(options_) : 0);
        }
    }

    void warn_of(Ending ending) const {
        if (ending == Ending::converged) return;
        const auto& names = position_.added_names;
        warn(fmt::format("the fit{} has not converged after {} iterations; {}",
                         names.empty() ? "" : fmt::format(" that adds '{}'", names.back()),
                         position_.fit_iterations,
                         ending == Ending::stuck ? "the line search is stuck, so try another start or method"
                                                 : "--kl-max-it raises the limit"));
    }

    void add_best_candidate() {
        const Addition best = best_candidate(design_, position_.parameters, candidates_, position_.added);
        const Column& column = candidates_.columns[best.candidate];
        design_.add(column, Values::binary);
        position_.parameters.push_back(best.parameter);
        position_.added.push_back(best.candidate);
        position_.added_names.push_back(name_as_utf8(column.name));
        position_.chain.state.push_back(0);
        position_.trail.clear();
        position_.fit_iterations = 0;
    }

    Result result(Model& model, Ending ending) const {
        const double kl = std::max(model.move_to(position_.parameters), 0.0);
        std::vector<FittedFeature> features;
        features.reserve(events_.columns.size() + additions_);
        for (const Column& column : events_.columns) features.push_back({column.name, 0, false});
        auto parameter = position_.parameters.begin();
        for (const std::size_t index : active_) features[index] = {features[index].name, *parameter++};
        for (const std::size_t index : position_.added) {
            features.push_back({candidates_.columns[index].name, *parameter++});
        }
        return {.kl = kl,
                .iterations = position_.iterations,
                .converged = ending == Ending::converged,
                .features = std::move(features),
                .probabilities = model.event_probabilities(),
                .added = position_.added,
                .largest_sum = model.largest_sum(),
                .checkpoint = checkpoint()};
    }

    const Events& events_;
    const Options& options_;
    const Candidates& candidates_;
    const Observer& observer_;
    Design design_;
    std::size_t additions_;
    std::vector<std::size_t> active_;  // numbers of columns of the events
    Position position_;
};

}  // namespace

Result fit(const Events& events, const Options& options, const Candidates& candidates,
           const std::vector<double>& initial, const Observer& observer) {
    Run run(events, options, candidates, observer);
    run.start_from(initial);
    return run.finish();
}

Result resume(const Checkpoint& checkpoint, const Events& events, const Options& options,
              const Candidates& candidates, const Observer& observer) {
    const auto saved = fixed_options(checkpoint.options), given = fixed_options(options);
    if (const auto [before, now] = std::ranges::mismatch(saved, given); before != saved.end()) {
        throw InputError(fmt::format("{}: the checkpoint was made with other options: {}, not {}",
                                     checkpoint.place, *before, *now));
    }
    Run run(events, options, candidates, observer);
    run.continue_from(checkpoint);
    return run.finish();
}

}  // namespace claret::maxent
