#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The loops that use vector instructions. Highway picks the widest that the processor has, and every choice
// gives the same bits.
namespace claret {

inline constexpr std::size_t tally_group = 16;

/// Lists the positions and values of the non-zero entries of `tally`, in order, and zeroes them. Only the
/// groups from `first_group` to `end_group` whose `touched` byte is 1 are read; those bytes are zeroed too.
/// `touched` needs 8 spare bytes, and the outputs tally_group spare entries.
std::size_t drain_tally(std::uint32_t* tally, std::uint8_t* touched, std::size_t first_group,
                        std::size_t end_group, std::uint32_t* positions, std::uint32_t* values);

inline constexpr std::size_t byte_column_alignment = 64;

struct CappedColumn {
    const std::uint8_t* bytes;
    std::uint8_t cap;
};

/// sums[i] += min(column.bytes[i], column.cap) over all columns. `sums.size()` is a multiple of the
/// alignment.
void add_capped_columns(std::span<const CappedColumn> columns, std::span<std::uint32_t> sums);

inline constexpr std::size_t row_alignment = 4;

/// sums[i] = the sum of table[offset + i] over the offsets, in order. `sums.size()` is a multiple of the
/// alignment.
void sum_rows(const float* table, std::span<const std::uint32_t> offsets, std::span<float> sums);
void sum_rows(const std::int16_t* table, std::span<const std::uint32_t> offsets, std::span<float> sums);

/// table[offset + i] += amounts[i] for each offset. `amounts.size()` is a multiple of the alignment.
void add_to_rows(std::span<const float> amounts, std::span<const std::uint32_t> offsets, float* table);

inline constexpr std::size_t sketch_words = 8, sketch_group = 8;
using Sketch = std::array<std::uint64_t, sketch_words>;

/// Sketches are stored in groups, word by word, so that one vector holds the same word of several.
constexpr std::size_t sketch_position(std::size_t pattern, std::size_t word) {
    return (pattern / sketch_group * sketch_words + word) * sketch_group + pattern % sketch_group;
}

/// Appends `distance << 32 | pattern` for each pattern from `first`, which starts a group, to `end` whose
/// sketch differs from `query` in fewer than `limit` bits.
void list_near_sketches(const std::uint64_t* sketches, std::size_t first, std::size_t end,
                        const Sketch& query, std::uint64_t limit, std::vector<std::uint64_t>& near);

/// Each entry of `row` is `partition << 8 | chains`, where 255 chains means "at least". Each of `own` is
/// `chains << 2 | kind`. Returns the sum of the smaller counts for each kind.
std::array<std::uint64_t, 4> shared_with_row(std::span<const std::uint32_t> row,
                                             std::span<const std::uint32_t> own);

}  // namespace claret
