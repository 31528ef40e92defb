#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <vector>

#include "rules/strength.hpp"
#include "simd/kernels.hpp"
#include "store/sections.hpp"

namespace claret {

/// The rows of a table that one pattern reads.
struct RowsRead {
    std::vector<std::uint32_t> offsets;  ///< Rising.
    std::size_t in_trees = 0;
    std::array<float, 2> scales{};  ///< As in Blocks.

    std::span<const std::uint32_t> of_block(int block) const {
        return block == 0 ? std::span(offsets).first(in_trees) : std::span(offsets).subspan(in_trees);
    }
};

/// Where the weights lie: each partition has a row for each strength up to the highest that was learned, and
/// each row a weight for each class. A row holds all that a count of that strength adds to the class scores.
struct TableLayout {
    const Partitions& partitions;
    std::span<const std::uint32_t> first_rows;  ///< One more than there are partitions.
    std::size_t classes;
    double signature_weight;

    std::size_t width() const { return (classes + row_alignment - 1) / row_alignment * row_alignment; }
    std::size_t size() const { return first_rows.back() * width(); }

    /// A partition that no fitted pattern had has none.
    bool has_rows(std::uint32_t partition) const { return first_rows[partition] < first_rows[partition + 1]; }
    /// The row for a strength, which is the partition's last one for all that are higher than was learned.
    std::uint32_t row_for(std::uint32_t partition, std::uint32_t strength) const {
        return std::min(first_rows[partition] + strength - weakest, first_rows[partition + 1] - 1);
    }

    void locate(std::span<const Count> counts, RowsRead& rows) const;
    std::vector<RowsRead> locate_all(const CountRows& counts) const;

    /// Sets `scores` to each pattern's class scores. The work does not depend on how many patterns were
    /// learned.
    void score_all(const float* table, std::span<const RowsRead> patterns, std::span<float> scores) const;

    /// The transpose of that: adds each pattern's `amounts`, one for each class, to the rows that it reads.
    void scatter(std::span<const RowsRead> patterns, std::span<const float> amounts,
                 std::span<float> table) const;

    /// A table is the running sum of steps, one from each strength to the next. These convert steps to a
    /// table, and apply the transpose of that. scatter(), to_steps() and to_table() in a row turn the weights
    /// of learned patterns in the sum of w(L, C) k(U, L) into the table that gives the same scores.
    void to_table(std::span<float> steps) const;
    void to_steps(std::span<float> table) const;
    /// Undoes to_table().
    void from_table(std::span<float> table) const;
};

std::vector<std::uint32_t> first_rows_for(const CountRows& rows, const Partitions& partitions);

/// The weights of a stored model. They are 16-bit multiples of one unit, because fetching them from memory is
/// most of the time that a class takes.
class WeightTable {
public:
    static void put_into(Sections& sections, std::vector<std::uint32_t> first_rows,
                         std::span<const float> table);

    WeightTable(const Sections& sections, const Partitions& partitions, std::size_t classes,
                double signature_weight);

    const TableLayout& layout() const { return layout_; }
    float weight(std::size_t row, std::size_t class_index) const {
        return unit_ * static_cast<float>(weights_.view(row * layout_.width() + class_index, 1)[0]);
    }
    void score(std::span<const Count> counts, std::span<float> scores) const;

private:
    /// The table, with at least these rows checked for damage.
    const std::int16_t* checked_for(const RowsRead& rows) const;

    Sections sections_;  // keeps the spans alive
    TableLayout layout_;
    Stored<std::int16_t> weights_;
    float unit_;
    mutable std::atomic<int> early_queries_ = 0;
    mutable std::atomic<const std::int16_t*> verified_ = nullptr;
};

}  // namespace claret
