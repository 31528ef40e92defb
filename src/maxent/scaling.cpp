#include "maxent/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "maxent/options.hpp"

namespace claret::maxent {
namespace {

/// ln(observed / expected), or nothing where a sample missed the feature.
std::optional<double> log_ratio(double observed, double expected, const Distribution& current) {
    if (observed == 0 || (expected == 0 && current.is_sample())) return std::nullopt;
    return std::log(observed / std::max(expected, least_probability));
}

/// Solves ln Σ expectation · exp(sum · step) = ln target by Newton's method.
double improved_step(const std::vector<Share>& shares, double target, const Options& options) {
    struct Term {
        double slope;
        double offset;
    };
    std::vector<Term> terms;
    for (const Share& share : shares) {
        if (share.expectation > 0) terms.push_back({share.sum, std::log(share.expectation / target)});
    }
    double step = 0;
    for (std::int64_t round = 0; round < options.newton_max_it && !terms.empty(); ++round) {
        double top = -HUGE_VAL, total = 0, derivative = 0;
        for (const Term& term : terms) top = std::max(top, term.offset + term.slope * step);
        for (const Term& term : terms) {
            const double weight = std::exp(term.offset + term.slope * step - top);
            total += weight;
            derivative += weight * term.slope;
        }
        const double change = (top + std::log(total)) * total / derivative;
        step -= change;
        if (std::abs(change) <= options.newton_min) break;
    }
    return step;
}

}  // namespace

void scale(const Design& design, const Model& model, const Distribution& current, const Options& options,
           std::span<double> parameters) {
    const bool improved = method_of(options) == Method::iis;
    const double correction =
        improved ? 0 : log_ratio(model.observed_shortfall(), current.shortfall(), current).value_or(0);
    for_each_index(parameters.size(), design.work(), [&](std::size_t index) {
        const Feature& feature = design.features()[index];
        const double target = feature.base + feature.target;
        if (improved) {
            parameters[index] += improved_step(current.shares(index), target, options);
        } else if (const auto ratio = log_ratio(target, feature.base + current.expectation(index), current)) {
            parameters[index] += (*ratio - correction) / model.largest_sum();
        }
    });
}

}  // namespace claret::maxent
