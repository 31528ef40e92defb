#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claret/model.hpp"

/// Patterns as rows of a table, for the companion systems and for other tools. See docs/features.md.
namespace claret {

/// One column: a partition's count or, where only yes and no will do, whether that reaches `at_least`.
struct Feature {
    std::uint32_t partition = 0;
    std::uint32_t at_least = 1;
    /// Its description, made unique and free of the characters that the formats reserve.
    std::string name{};
};

struct FeatureOptions {
    /// How many partitions to pick for telling the learned classes apart, or else the learned patterns. There
    /// are fewer if the rest are near duplicates. 0 takes all, in their order.
    std::size_t best = 0;
    Progress progress{};
};

/// Depends on the model and the options alone, so that the tables of any two data sets line up.
std::vector<Feature> choose_features(const Model& model, const FeatureOptions& options = {});

/// The pattern's count for each feature.
std::vector<std::uint32_t> feature_counts(const Model& model, std::span<const Feature> features,
                                          const Pattern& pattern);

enum class FeatureFormat {
    csv,       ///< Counts and the class, for `claret net`.
    cases,     ///< A table for `claret cases`. Every pattern needs a class.
    evidence,  ///< The input to that table, from exactly one pattern.
    events,    ///< For `claret maxent`, with a column for each of the model's classes.
};

/// Gives the text to `sink` piece by piece, with the patterns in their order.
void write_features(const Model& model, std::span<const Feature> features, const PatternSource& source,
                    FeatureFormat format, const std::function<void(std::string_view)>& sink,
                    const Progress& progress = {});

}  // namespace claret
