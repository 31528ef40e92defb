#include "maxent/solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "maxent/options.hpp"
#include "maxent/scaling.hpp"

namespace claret::maxent {
namespace {

class Solver {
public:
    Solver(const Design& design, Model& model, const Options& options, Position& position,
           const std::function<void()>& after_iteration)
        : design_(design),
          model_(model),
          options_(options),
          position_(position),
          parameters_(position.parameters),
          after_iteration_(after_iteration) {}

    Ending scale_on_samples() {
        while (!at_limit()) {
            scale(design_, model_, Sample(position_.chain, parameters_, options_.sample_size), options_,
                  parameters_);
            count_iteration(0);
        }
        return Ending::converged;
    }

    Ending scale_exactly() {
        double kl = model_.move_to(parameters_);
        while (!fall_is_small()) {
            if (at_limit()) return Ending::iteration_limit;
            std::vector<double> next = parameters_;
            scale(design_, model_, model_, options_, next);
            const double previous = std::exchange(kl, model_.move_to(next));
            if (kl <= previous) parameters_ = std::move(next);
            count_iteration(previous - kl);
        }
        return Ending::converged;
    }

    Ending descend() {
        // A line search that fails on a slope this gentle has met rounding. On a steeper one, old pairs
        // misled it.
        constexpr double gentle_slope = 1e-5;
        Trail& trail = position_.trail;
        while (true) {
            kl_ = evaluate(parameters_);
            if (const auto ending = descent_ending()) return *ending;
            if (const auto ending = search()) return *ending;
            const auto& slopes = trail.back().gradient;
            if (std::ranges::all_of(slopes, [](double slope) { return std::abs(slope) <= gentle_slope; })) {
                return Ending::converged;
            }
            if (trail.size() == 1) return Ending::stuck;
            trail.clear();
        }
    }

private:
    bool at_limit() const { return position_.fit_iterations >= iteration_limit(options_); }

    bool fall_is_small() const {
        return position_.fit_iterations > 0 &&
               position_.last_fall <= least_fall(options_).value_or(-HUGE_VAL);
    }

    void count_iteration(double fall) {
        position_.last_fall = fall;
        ++position_.fit_iterations;
        ++position_.iterations;
        after_iteration_();
    }

    double evaluate(std::span<const double> parameters) {
        const double kl = model_.move_to(parameters);
        gradient_.resize(parameters.size());
        for_each_index(gradient_.size(), design_.work(), [&](std::size_t index) {
            gradient_[index] = model_.expectation(index) - design_.features()[index].target;
        });
        return kl;
    }

    std::optional<Ending> descent_ending() const {
        const auto is_flat = [&](double slope) { return std::abs(slope) <= options_.gradient_min; };
        if (fall_is_small() || std::ranges::all_of(gradient_, is_flat)) return Ending::converged;
        return at_limit() ? std::optional(Ending::iteration_limit) : std::nullopt;
    }

    void divide_by_spread(std::span<const double> values, std::span<double> quotients) const {
        std::ranges::transform(values, design_.features(), quotients.begin(), std::divides{}, {},
                               &Feature::spread);
    }

    /// L-BFGS over each parameter times its feature's spread, where the curvature is near 1 along every axis.
    /// Returns nothing if a line search failed.
    std::optional<Ending> search() {
        std::vector<double> point(parameters_.size()), trial(parameters_.size());
        std::ranges::transform(parameters_, design_.features(), point.begin(), std::multiplies{}, {},
                               &Feature::spread);
        if (!position_.trail.empty()) point = position_.trail.back().point;

        const auto objective = [&](std::span<const double> scaled, std::span<double> slopes) {
            divide_by_spread(scaled, trial);
            const double kl = evaluate(trial);
            divide_by_spread(gradient_, slopes);
            return kl;
        };
        std::optional<Ending> ending;
        const auto keep_going = [&](int /*iteration*/, double kl, std::span<const double> scaled) {
            divide_by_spread(scaled, parameters_);
            count_iteration(std::exchange(kl_, kl) - kl);
            ending = descent_ending();
            return !ending;
        };
        minimise(objective, point,
                 {.max_iterations = std::numeric_limits<int>::max(),
                  .gradient_tolerance = 0,
                  .history = stored_pairs,
                  .keep_going = keep_going,
                  .trail = &position_.trail});
        return ending;
    }

    const Design& design_;
    Model& model_;
    const Options& options_;
    Position& position_;
    std::vector<double>& parameters_;
    const std::function<void()>& after_iteration_;
    double kl_ = 0;
    std::vector<double> gradient_;
};

}  // namespace

Ending solve(const Design& design, Model& model, const Options& options, Position& position,
             const std::function<void()>& after_iteration) {
    Solver solver(design, model, options, position, after_iteration);
    if (options.sampling == Sampling::monte_carlo) return solver.scale_on_samples();
    return method_of(options) == Method::lbfgs ? solver.descend() : solver.scale_exactly();
}

}  // namespace claret::maxent
