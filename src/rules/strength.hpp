#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "partition/footprint.hpp"
#include "partition/partitions.hpp"

// The weighted rule compares patterns by the strengths of their counts:
//   k(U, L) = sum over the two blocks, trees and signatures, of  scale(U) * scale(L) * sum_i min(s_i(U),
//   s_i(L)).
namespace claret {

inline constexpr std::uint32_t weakest = 3, strongest = 255;

/// 3 sqrt(chains), rounded: 3, 4, 5, 6, 7, 7, 8, ... It skips no value, so it can index a table.
inline std::uint32_t strength(std::uint32_t chains) {
    static constexpr auto small = [] {
        std::array<std::uint8_t, 256> table{};
        for (std::uint32_t count = 1, value = 0; count < table.size(); ++count) {
            while ((2 * value + 1) * (2 * value + 1) <= 36 * count) ++value;
            table[count] = value;
        }
        return table;
    }();
    if (chains < small.size()) return small[chains];
    return std::min<std::uint32_t>(std::lround(3 * std::sqrt(chains)), strongest);
}

/// A pattern's counts, split into the trees' block and the signatures' block.
struct Blocks {
    std::array<std::span<const Count>, 2> counts;
    /// The root of the block's weight over its total strength.
    std::array<float, 2> scales;

    Blocks(std::span<const Count> all, const Partitions& partitions, double signature_weight);
};

/// Whether this is the partition of the signatures that no learned pattern had. Sharing it means nothing.
bool is_unlisted(std::uint32_t partition, const Partitions& partitions);

}  // namespace claret
