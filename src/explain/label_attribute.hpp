#pragma once

#include <optional>
#include <span>
#include <string>

#include "claret/pattern.hpp"

namespace claret {

/// The attribute to write on the parts of one picture's patterns: of the categories whose values all fit on a
/// part, the one that tells most parts apart. Letters go before digits, which pass for the numbers of pairs.
std::optional<std::string> label_attribute(std::span<const Pattern* const> patterns);

}  // namespace claret
