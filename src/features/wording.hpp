#pragma once

#include <span>
#include <string>
#include <string_view>

#include "partition/schema.hpp"

// The notation that descriptions of chains and of neighbourhoods share.
namespace claret {

/// A category's name or a rounded number. `digits` is the least number of significant ones.
std::string value_words(const Column& column, double value, int digits = 3);

/// Conditions on one part. `bracketed` sets several off from the relations around them.
std::string part_words(std::span<const std::string> conditions, bool bracketed);

enum class Heading : std::uint8_t { undirected, forward, backward };

/// Such as `--`, `-[valence=2]-` or `<-[kind=wire]-`.
std::string relation_words(std::span<const std::string> conditions, Heading heading);

}  // namespace claret
