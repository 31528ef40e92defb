#pragma once

#include "learn/draft.hpp"

namespace claret {

struct Assembly {
    Rule rule = Rule::automatic;
    /// Leaves P0 and the kind of cost as the draft has them.
    bool keep_cost = false;
    /// A model with the same partitions, whose weights are the place to start from.
    const ModelParts* earlier = nullptr;
};

/// Makes a model of a draft that has its patterns and partitions: indexes the patterns and fits the rule.
Model assemble(ModelDraft draft, const Assembly& assembly);

}  // namespace claret
