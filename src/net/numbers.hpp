#pragma once

#include <optional>
#include <string_view>

namespace claret::net {

inline constexpr double largest_value = 1e100;

inline bool is_valid_precision(double precision) {
    return precision >= 1e-100 && precision <= largest_value;
}

struct Number {
    double value = 0;
    int decimals = 0;  ///< Digits after the mark minus the exponent, at least 0.
};

/// A decimal number with '.' or ',' as its `mark`. The other of the two may set off thousands.
std::optional<Number> parse_number(std::string_view text, char mark = '.');

/// Whether the text is a number with one mark or the other.
bool is_number(std::string_view text);

}  // namespace claret::net
