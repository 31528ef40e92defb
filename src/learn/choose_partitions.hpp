#pragma once

#include "learn/draft.hpp"

namespace claret {

/// Grows the partitions and puts them into the draft. With classes to learn, the chain length, the number of
/// trees, the signatures and the ridge are those that classify a bounded sample best when each pattern is
/// left out in turn.
void choose_partitions(ModelDraft& draft, Rule rule);

}  // namespace claret
