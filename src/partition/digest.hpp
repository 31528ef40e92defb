#pragma once

#include "partition/schema.hpp"

namespace claret {

/// A hash of a pattern's structure and of the values that the schema knows. Renumbered copies have the same
/// one.
std::uint64_t digest_of(const Pattern& pattern, const Schema& schema);

}  // namespace claret
