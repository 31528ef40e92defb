#pragma once

#include <map>
#include <string>

#include "claret/explain.hpp"
#include "explain/colours.hpp"
#include "explain/thumbnail.hpp"

namespace claret {

/// What an occurrence is called: by its class, or else by its learned pattern. Not escaped.
std::string occurrence_label(const Occurrence& occurrence);

/// The occurrences with one label, which share a colour.
struct LabelUse {
    std::size_t occurrences = 0;
    double hue = 0;

    std::string light() const { return hex_colour(hue, 0.9, 0.7); }
    std::string dark() const { return hex_colour(hue, 0.8, 0.32); }
};

std::map<std::string, LabelUse> label_uses(std::span<const Occurrence> occurrences);

/// The occurrence's parts, and those of its learned relations that the scene has.
Highlight highlight_of(const Pattern& scene, const Occurrence& occurrence);

}  // namespace claret
