#pragma once

#include "learn/draft.hpp"

namespace claret {

/// A model with the same trees, whose weights are the place to start from.
struct Predecessor {
    const ModelParts* model = nullptr;
    /// For each partition of the new model, its number in this one.
    std::vector<std::uint32_t> partitions{};
};

struct Assembly {
    Rule rule = Rule::automatic;
    /// Leaves P0 and the kind of cost as the draft has them.
    bool keep_cost = false;
    Predecessor earlier{};
};

/// Makes a model of a draft that has its patterns and partitions: indexes the patterns and fits the rule.
Model assemble(ModelDraft draft, const Assembly& assembly);

}  // namespace claret
