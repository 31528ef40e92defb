#pragma once

#include "learn/copies.hpp"

namespace claret {

inline constexpr std::size_t most_held_out = 1500;

/// The patterns on which the weighted rule is fitted and judged.
struct WeightSample {
    Groups fitted;
    std::vector<std::uint32_t> held_out;
    /// The exact solution leaves out each group in turn, and so needs no `held_out`.
    bool is_solved_exactly = false;
};

WeightSample sample_for_weights(const ModelDraft& draft, const Partitions& partitions);

}  // namespace claret
