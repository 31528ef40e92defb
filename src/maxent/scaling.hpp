#pragma once

#include "maxent/model.hpp"

namespace claret::maxent {

/// One iteration of GIS or IIS. `current` is the model itself, or a sample that stands in for it.
void scale(const Design& design, const Model& model, const Distribution& current, const Options& options,
           std::span<double> parameters);

}  // namespace claret::maxent
