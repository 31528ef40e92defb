#pragma once

#include <span>
#include <string>

#include "claret/results.hpp"

namespace claret {

/// A larger pattern is not drawn, and its picture says so.
inline constexpr std::size_t max_drawn_parts = 2'000, max_drawn_relations = 8'000;
/// The same for a pattern without positions, which needs a layout.
inline constexpr std::size_t max_laid_out_parts = 500;

/// Which way y grows in a picture. `automatic` is down for pen input, as on a screen, and otherwise up.
enum class YAxis { automatic, up, down };

/// A self-contained SVG of the unknown pattern beside its match, with mapped parts coloured alike.
std::string match_svg(const Pattern& unknown, const Match& match, YAxis y_axis = YAxis::automatic);

/// The same beside several matches. The unknown pattern's own marks refer to the first.
std::string matches_svg(const Pattern& unknown, std::span<const Match> matches,
                        YAxis y_axis = YAxis::automatic);

}  // namespace claret
