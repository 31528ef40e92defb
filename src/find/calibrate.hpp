#pragma once

#include "claret/model.hpp"
#include "find/overlay.hpp"

namespace claret::find {

/// Measures how much learned patterns of one class differ, by laying them over each other. Patterns that are
/// alone in their class, or have none, allow what a careful sketch needs.
ShapeTolerance measure_tolerance(const std::vector<SearchGraph>& learned, const Model& model,
                                 const AttributeReach& reach);

}  // namespace claret::find
