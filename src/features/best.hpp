#pragma once

#include "claret/features.hpp"
#include "features/cells.hpp"

namespace claret {

/// A feature, and how it does on a sample of the learned patterns.
struct JudgedFeature {
    Feature feature;
    std::vector<std::uint32_t> holders;  ///< The patterns whose count reaches its threshold.
    double gain = 0;                     ///< By itself.
};

/// Up to `count` features, each adding the most to those before it, and none a near duplicate of another.
/// Among equals the earlier candidate wins.
std::vector<Feature> best_features(std::vector<JudgedFeature> candidates,
                                   std::span<const std::uint32_t> labels, std::size_t count,
                                   const Progress& progress);

}  // namespace claret
