#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partition/footprint.hpp"
#include "simd/kernels.hpp"
#include "store/sections.hpp"

namespace claret {

/// Finds how many chains a pattern has in common with each of many others: the sum of min(c_i(U), c_i(L)).
/// A common partition is a column of bytes, one for each pattern; a rare one, and what exceeds a byte, is a
/// list.
class CountIndex {
public:
    static void put_into(Sections& sections, std::span<const std::vector<Count>> rows,
                         std::size_t partition_count);

    CountIndex(const Sections& sections, std::size_t pattern_count, std::size_t partition_count);

    /// Sets `shared[L]` to that sum over the given partitions. It may get spare entries after the last
    /// pattern.
    void shared_chains(std::span<const Count> counts, std::vector<std::uint32_t>& shared) const;

private:
    struct Entry {
        std::uint32_t first_posting;
        std::uint32_t column;  // from 1; 0 for none
    };
    struct Posting {
        std::uint32_t pattern, chains;
    };

    Sections sections_;  // keeps the spans alive
    std::span<const Entry> entries_;
    std::span<const Posting> postings_;
    std::span<const std::uint8_t> columns_;
    std::size_t column_size_;
};

}  // namespace claret
