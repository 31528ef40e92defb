#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace claret {

/// How many of a pattern's chains a partition holds.
struct Count {
    std::uint32_t partition;
    std::uint32_t chains;

    bool operator==(const Count&) const = default;
};

/// Each pattern's counts, sorted by partition.
using CountRows = std::vector<std::vector<Count>>;

/// A few parts of one pattern: a bit for each part if the pattern has at most 64, and otherwise a place in
/// Footprint::pool, shifted over the number of parts. 0 stands for a set that is too broad to list.
using PartSet = std::uint64_t;

/// Where a partition's chains start and end in one pattern.
struct Ends {
    PartSet sources = 0;
    PartSet targets = 0;

    bool operator==(const Ends&) const = default;
};

/// Everything that the partitions say about one pattern.
struct Footprint {
    static constexpr std::size_t most_listed_parts = 8;
    static constexpr std::uint32_t most_listed_chains = 64;
    using Buffer = std::array<std::uint32_t, most_listed_parts>;

    std::vector<Count> counts;  ///< Sorted by partition, without zeros.
    /// One for each count, if they were asked for. Both sets are listed, or neither.
    std::vector<Ends> ends;
    std::vector<std::uint32_t> pool;
    std::uint32_t part_count = 0;
    bool truncated = false;  ///< Its longest chains were left out.

    bool uses_masks() const { return part_count <= 64; }
    std::size_t size_of(PartSet set) const {
        if (!uses_masks()) return set & 0xffU;
        std::size_t size = 0;  // sets are small, and a portable binary has no instruction that counts bits
        for (; set != 0; set &= set - 1) ++size;
        return size;
    }
    /// The set's parts in rising order. The result may point into `buffer`.
    std::span<const std::uint32_t> parts_of(PartSet set, Buffer& buffer) const {
        if (!uses_masks()) return {pool.data() + (set >> 8U), size_of(set)};
        std::size_t size = 0;
        for (; set != 0; set &= set - 1) buffer[size++] = std::countr_zero(set);
        return {buffer.data(), size};
    }
};

}  // namespace claret
