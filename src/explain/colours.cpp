#include "explain/colours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace claret {

std::string hex_colour(double hue, double saturation, double lightness) {
    const double swing = saturation * std::min(lightness, 1 - lightness);
    const auto channel = [&](double own_hue) {
        const double degrees_off = std::abs(std::remainder(hue - own_hue, 360));
        return std::lround(255 * (lightness + swing * std::clamp((90 - degrees_off) / 30, -1.0, 1.0)));
    };
    return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(120), channel(240));
}

std::string pastel(double along, double across) {
    return hex_colour(std::lerp(35, 305, along), 0.9, std::lerp(0.84, 0.72, across));
}

}  // namespace claret
