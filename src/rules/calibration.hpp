#pragma once

#include <span>
#include <vector>

#include "rules/labels.hpp"

namespace claret {

/// Class scores of learned patterns, each from a model that had not seen it.
struct HeldOutScores {
    std::size_t classes = 0;
    std::vector<std::uint32_t> labels;
    std::vector<float> scores;

    std::size_t size() const { return labels.size(); }
    std::span<const float> of(std::size_t pattern) const {
        return std::span(scores).subspan(pattern * classes, classes);
    }
};

/// How well a choice of settings did on held-out patterns.
struct Merit {
    double loss = 0;
    double accuracy = 0;
};

/// Turns scores into probabilities: a softmax, or with several classes per pattern a sigmoid for each class.
struct Calibration {
    double sharpness = 8;
    /// The sharpness above a score of about 0.3. Regression scores say less there than they do near 0.
    double upper_sharpness = 8;
    double offset = -4;  ///< For the sigmoid.

    void apply(std::span<const float> scores, bool several_per_pattern,
               std::span<double> probabilities) const;
};

/// The calibration with the least log loss, kept near the default by a prior that few patterns cannot
/// overturn.
Calibration fit_calibration(const HeldOutScores& held_out, const Labels& labels, Merit& merit);

/// How typical the weighted rule finds a pattern: its best score, less a penalty if its scores add up to
/// unusually little. Among few classes a stranger often leans clearly to one, but its total still falls
/// short.
struct Typicality {
    double least_total = 0;
    double penalty_slope = 0;

    static Typicality fitted_to(const HeldOutScores& held_out);
    float of(std::span<const float> scores) const;
};

/// The share of `sorted_held_out` that is no more typical. Without held-out patterns, the typicality itself.
double fit_of(float typicality, std::span<const float> sorted_held_out);

}  // namespace claret
