#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "claret/pattern.hpp"

namespace claret {

/// A learned part and the unknown part that it maps to, as indices into Pattern::ids().
struct PartPair {
    std::uint32_t learned;
    std::uint32_t unknown;
    /// The constraint and the evidence of the CLARET-2 matching hold this pair too.
    bool confirmed;
};

/// A learned pattern that resembles the unknown one.
struct Match {
    std::size_t index = 0;  ///< Its position in the model.
    std::shared_ptr<const Pattern> pattern;
    double probability = 0;         ///< Its share of p(U, L) over all learned patterns.
    double log_probability = 0;     ///< log p(U, L) before that division.
    double similarity = 0;          ///< 1 for an identical pattern, 0 for nothing in common.
    std::vector<PartPair> mapping;  ///< One-to-one, sorted by learned part. Spurious parts are left out.
    /// It has the unknown pattern's counts but is no copy of it, and so comes after the copies.
    bool mere_look_alike = false;
};

/// What a model says about one unknown pattern. Model::match() leaves the class fields empty.
struct Answer {
    /// The most probable class, as an index into Model::classes(). Empty if the pattern was rejected.
    std::optional<std::size_t> best_class;
    /// One for each class. They sum to 1, unless learned patterns have several classes.
    std::vector<double> probabilities;
    /// The share of held-out learned patterns that resemble the others less than this pattern does.
    double fit = 0;
    std::vector<Match> matches;
    /// The log of the sum of p(U, L) over all learned patterns, if there are matches.
    double log_total = 0;
    /// A limit cut the work short, so that the answer is an estimate.
    bool truncated = false;
};

}  // namespace claret
