#pragma once

#include "learn/draft.hpp"

namespace claret {

/// Numbers of patterns, or their labels, in the groups that are held out together.
using Groups = std::vector<std::vector<std::uint32_t>>;

/// Each pattern with its copies, in order of first appearance. Held out alone, a pattern that was given twice
/// would be recognised by its copy, and the model would expect that of every query. Copies of a common
/// pattern do stand alone, because queries will repeat it too.
Groups group_copies(const ModelDraft& draft, std::span<const std::uint32_t> patterns);

std::vector<std::uint32_t> members_of(const Groups& groups);

Groups labels_of(const ModelDraft& draft, Groups groups);

}  // namespace claret
