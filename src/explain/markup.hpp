#pragma once

#include <string>
#include <string_view>

#include "claret/pattern.hpp"

namespace claret {

/// A user's text for HTML or SVG, as content or as a quoted attribute. It is cut short after `most_bytes`.
std::string escaped(std::string_view text, std::size_t most_bytes = 120);

/// "97%". Only certainty is written as 0% or 100%.
std::string percent(double share);

/// "1 part", "2 parts".
std::string counted(std::size_t count, std::string_view noun);

/// The pattern's classes, separated by commas. Not escaped.
std::string class_list(const Pattern& pattern);

/// A learned pattern's name, or its index in the model if it has none. Not escaped.
std::string learned_name(const Pattern& learned, std::size_t index);

}  // namespace claret
