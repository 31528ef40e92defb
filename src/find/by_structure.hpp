#pragma once

#include "find/scoring.hpp"

namespace claret::find {

/// Without positions an occurrence must score above this. Three parts in a row then allow no fault, and a
/// triangle may lack a relation.
inline constexpr double least_structural_score = 0.8 + 1e-9;

/// What one learned pattern may spend on each part of a scene.
inline constexpr std::int64_t structure_effort_per_part = 200'000;

/// Grows the pattern along relations from each part of the scene, with as few faults as will do. A fault is a
/// missing relation, or a part or relation whose attributes mostly disagree.
Candidates grown_in_scene(const Agreement& agreement);

}  // namespace claret::find
