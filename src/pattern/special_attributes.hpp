#pragma once

#include <string_view>

namespace claret {

/// Whether an attribute of a part belongs to its position.
inline bool is_coordinate(std::string_view name) {
    return name == "x" || name == "y" || name == "z";
}

/// The text that a decoder leaves for a value it could not read. It counts as missing.
inline constexpr std::string_view lost_in_decoding = "\uFFFD";

}  // namespace claret
