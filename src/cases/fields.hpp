#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cases/rules.hpp"

// The lexical layer that tables and evidence share.
namespace claret::cases {

/// Fills `pieces` with the parts of `text` between separators, without white space around them.
void split(std::string_view text, char separator, std::vector<std::string_view>& pieces);

/// A finite decimal number with an optional sign and exponent. -0 reads as 0.
std::optional<double> parse_number(std::string_view text);

/// Walks over the lines that hold something other than a comment.
class Lines {
public:
    Lines(std::string_view text, std::string_view source);

    bool next();
    const Place& place() const { return place_; }
    /// Never empty, and neither is the last field.
    const std::vector<std::string_view>& fields() const { return fields_; }

private:
    std::string_view rest_;
    char line_end_;
    Place place_;
    std::vector<std::string_view> fields_;
};

}  // namespace claret::cases
