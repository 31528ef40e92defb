#pragma once

#include "learn/assemble.hpp"
#include "search/database.hpp"

namespace claret {

/// Past this, --rule auto means the weighted rule, whose cost does not grow with the database.
inline constexpr std::size_t most_patterns_for_sum_rule = 4500;

/// The weights grow with the classes. Past half of this, --rule auto means the sum rule, to leave room for
/// more.
inline constexpr std::size_t most_weighted_classes = 4000;

/// How a rule did on learned patterns that it had not seen.
struct HeldOutRecord {
    Merit merit;
    std::size_t patterns = 0;
    std::vector<float> typicalities;
};

/// Chooses P0, and whether the cost is relative, by leave-one-out. With `keep_cost` it only measures.
HeldOutRecord fit_sum_rule(const ModelDraft& draft, const Database& database, Cost& cost, bool keep_cost);

/// Fits and calibrates the weights, and puts them into `sections`.
HeldOutRecord fit_weighted_rule(ModelDraft& draft, const Partitions& partitions, const Predecessor& earlier,
                                Sections& sections);

}  // namespace claret
