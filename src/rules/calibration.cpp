#include "rules/calibration.hpp"

#include <cmath>
#include <numeric>

#include "support/minimise.hpp"

namespace claret {

namespace {

/// The part of a score that lies above the bend, which is rounded.
double above_bend(double score) {
    constexpr double bend = 0.3, rounding = 0.02;
    return (score - bend + std::sqrt((score - bend) * (score - bend) + rounding)) / 2;
}

double total_of(std::span<const float> scores) {
    return std::accumulate(scores.begin(), scores.end(), 0.0);
}

}  // namespace

void Calibration::apply(std::span<const float> scores, bool several_per_pattern,
                        std::span<double> probabilities) const {
    const auto logit = [&](double score) {
        return sharpness * score + (upper_sharpness - sharpness) * above_bend(score);
    };
    if (several_per_pattern) {
        for (std::size_t c = 0; c < scores.size(); ++c)
            probabilities[c] = 1 / (1 + std::exp(-logit(scores[c]) - offset));
        return;
    }
    const double top = logit(std::ranges::max(scores));
    double total = 0;
    for (std::size_t c = 0; c < scores.size(); ++c)
        total += probabilities[c] = std::exp(logit(scores[c]) - top);
    for (double& probability : probabilities) probability /= total;
}

Calibration fit_calibration(const HeldOutScores& held_out, const Labels& labels, Merit& merit) {
    const Calibration prior;
    merit = {};
    if (held_out.size() == 0) return prior;
    const bool several = labels.several_per_pattern();
    const auto count = static_cast<double>(held_out.size());
    // Even without one held-out mistake, the next pattern may be one (Laplace's rule of succession).
    const double doubt = 1 / (count + 2);
    std::vector<double> probabilities(held_out.classes);

    // The point is the log of the sharpness, the log of the upper one over it, and the offset, all relative
    // to the prior.
    const auto calibration_at = [&](std::span<const double> point) {
        const double sharpness = prior.sharpness * std::exp(point[0]);
        return Calibration{sharpness, sharpness * std::exp(point[1]), prior.offset + 4 * point[2]};
    };
    const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
        constexpr double prior_weight = 2, least = 1e-300;
        const Calibration calibration = calibration_at(point);
        double loss = 0, by_lower = 0, by_upper = 0, by_offset = 0;
        for (std::size_t pattern = 0; pattern < held_out.size(); ++pattern) {
            const auto scores = held_out.of(pattern);
            calibration.apply(scores, several, probabilities);
            for (std::size_t c = 0; c < scores.size(); ++c) {
                const bool truth = labels.includes(held_out.labels[pattern], c);
                const double target =
                    (truth ? 1 - doubt : 0) + doubt / (several ? 2 : static_cast<double>(scores.size()));
                loss -= target * std::log(std::max(probabilities[c], least));
                if (several) loss -= (1 - target) * std::log(std::max(1 - probabilities[c], least));
                const double error = probabilities[c] - target;
                const double upper = above_bend(scores[c]);
                by_lower += error * (scores[c] - upper) * calibration.sharpness;
                by_upper += error * upper * calibration.upper_sharpness;
                by_offset += error;
            }
        }
        const std::array slopes{by_lower + by_upper, by_upper, 4 * by_offset};
        for (std::size_t i = 0; i < slopes.size(); ++i) {
            loss += prior_weight * point[i] * point[i] / 2;
            gradient[i] = (slopes[i] + prior_weight * point[i]) / count;
        }
        return loss / count;
    };
    std::array<double, 3> point{};
    MinimiseOptions options;
    options.max_iterations = 30;
    options.gradient_tolerance = 1e-4;
    merit.loss = minimise(objective, point, options).value;
    std::size_t right = 0;
    for (std::size_t pattern = 0; pattern < held_out.size(); ++pattern) {
        const auto scores = held_out.of(pattern);
        right += labels.includes(held_out.labels[pattern],
                                 std::max_element(scores.begin(), scores.end()) - scores.begin())
                     ? 1
                     : 0;
    }
    merit.accuracy = static_cast<double>(right) / count;
    return calibration_at(point);
}

Typicality Typicality::fitted_to(const HeldOutScores& held_out) {
    if (held_out.size() == 0) return {};
    std::vector<double> totals(held_out.size());
    for (std::size_t pattern = 0; pattern < totals.size(); ++pattern)
        totals[pattern] = total_of(held_out.of(pattern));
    std::ranges::sort(totals);
    constexpr double least_spread = 0.001, free_spreads = 2, penalty_per_spread = 0.1;
    const double median = totals[totals.size() / 2],
                 spread = median - totals[totals.size() / 20] + least_spread;
    return {median - free_spreads * spread, penalty_per_spread / spread};
}

float Typicality::of(std::span<const float> scores) const {
    const double shortfall = std::max(0.0, least_total - total_of(scores));
    return static_cast<float>(std::ranges::max(scores) - penalty_slope * shortfall);
}

double fit_of(float typicality, std::span<const float> sorted_held_out) {
    if (sorted_held_out.empty()) return std::clamp<double>(typicality, 0, 1);
    const auto worse = std::upper_bound(sorted_held_out.begin(), sorted_held_out.end(), typicality) -
                       sorted_held_out.begin();
    return static_cast<double>(worse) / static_cast<double>(sorted_held_out.size());
}

}  // namespace claret
