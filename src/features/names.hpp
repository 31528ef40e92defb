#pragma once

#include <string>
#include <string_view>

namespace claret {

/// Writes as \xNN what any of the formats would misread in a name, and the characters in `also`. Different
/// texts stay different.
std::string escaped_name(std::string_view text, std::string_view also = "");

}  // namespace claret
