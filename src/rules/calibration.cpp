#include "rules/calibration.hpp"

#include <cmath>

#include "support/knob.hpp"
#include "support/minimise.hpp"

namespace claret {

void Calibration::apply(std::span<const float> scores, bool several_per_pattern,
                        std::span<double> probabilities) const {
    if (several_per_pattern) {
        for (std::size_t c = 0; c < scores.size(); ++c)
            probabilities[c] = 1 / (1 + std::exp(-sharpness * scores[c] - offset));
        return;
    }
    const double top = *std::max_element(scores.begin(), scores.end());
    double total = 0;
    for (std::size_t c = 0; c < scores.size(); ++c)
        total += probabilities[c] = std::exp(sharpness * (scores[c] - top));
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

    // The point is the log of the sharpness and the offset, both relative to the prior.
    const auto calibration_at = [&](std::span<const double> point) {
        return Calibration{prior.sharpness * std::exp(point[0]), prior.offset + 4 * point[1]};
    };
    const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
        constexpr double prior_weight = 2, least = 1e-300;
        const Calibration calibration = calibration_at(point);
        double loss = prior_weight * (point[0] * point[0] + point[1] * point[1]) / 2, by_sharpness = 0,
               by_offset = 0;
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
                by_sharpness += error * scores[c];
                by_offset += error;
            }
        }
        gradient[0] = (by_sharpness * calibration.sharpness + prior_weight * point[0]) / count;
        gradient[1] = (4 * by_offset + prior_weight * point[1]) / count;
        return loss / count;
    };
    std::array<double, 2> point{};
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

float typicality_of(std::span<const float> scores) {
    float best = -1e9F, second = -1e9F, squares = 0;
    for (const float score : scores) {
        second = std::max(second, std::min(best, score));
        best = std::max(best, score);
        squares += score * score;
    }
    if (KNOB(TYP, 0) == 1) return best - second;
    if (KNOB(TYP, 0) == 2)
        return -(squares - best * best + (1 - std::min(best, 1.F)) * (1 - std::min(best, 1.F)));
    return best;
}

double fit_of(float typicality, std::span<const float> sorted_held_out) {
    if (sorted_held_out.empty()) return std::clamp<double>(typicality, 0, 1);
    const auto worse = std::upper_bound(sorted_held_out.begin(), sorted_held_out.end(), typicality) -
                       sorted_held_out.begin();
    return static_cast<double>(worse) / static_cast<double>(sorted_held_out.size());
}

}  // namespace claret
