#pragma once

#include "mapping/pairing.hpp"

namespace claret {

/// Replaces the pairs of `pairing` by the one-to-one choice among `offers` with the greatest total worth, to
/// within assignment_slack for each pair. A part may stay free. The offers must be sorted by learned part.
void assign(std::span<const Offer> offers, Pairing& pairing);

inline constexpr float assignment_slack = 0.05F;

}  // namespace claret
