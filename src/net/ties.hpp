#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace claret::net {

/// Lengths this close count as equal, so that rounding never decides between models.
inline constexpr double tie_tolerance = 1e-6;

inline bool beats(double length, double other) {
    return length < other - tie_tolerance;
}

/// The first length that ties with the minimum. There must be one.
inline std::size_t best_index(std::span<const double> lengths) {
    const double minimum = std::ranges::min(lengths);
    return std::ranges::find_if(lengths, [&](double length) { return !beats(minimum, length); }) -
           lengths.begin();
}

}  // namespace claret::net
