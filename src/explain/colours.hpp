#pragma once

#include <string>

namespace claret {

/// Such as #80c0ff, since SVG 1.1 has no hsl(). The hue is in degrees, and the others run from 0 to 1.
std::string hex_colour(double hue, double saturation, double lightness);

/// A light colour that keeps dark text legible. `along` picks the hue, never red, and `across` the shade.
/// Both run from 0 to 1.
std::string pastel(double along, double across = 0.5);

}  // namespace claret
