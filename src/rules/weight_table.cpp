#include "rules/weight_table.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "claret/error.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// The first step rises from no strength to the weakest, and every later one by 1.
const float first_step = std::sqrt(float{weakest});

constexpr std::size_t partition_ranges = 4;

/// Threads own ranges of partitions, so each weight is summed in the same order whatever their number.
template <class Work>
void for_partition_ranges(std::span<const std::uint32_t> first_rows, const Work& work) {
    const std::size_t partitions = first_rows.size() - 1;
    parallel_each(partition_ranges, [&](std::size_t range) {
        work(partitions * range / partition_ranges, partitions * (range + 1) / partition_ranges);
    });
}

template <class Work>
void for_rows_of_each_partition(const TableLayout& layout, std::span<float> table, const Work& work) {
    const std::size_t width = layout.width();
    for_partition_ranges(layout.first_rows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t partition = begin; partition < end; ++partition) {
            const std::size_t first = layout.first_rows[partition],
                              rows = layout.first_rows[partition + 1] - first;
            if (rows > 0) work(table.subspan(first * width, rows * width), width);
        }
    });
}

template <class Weight>
void score_rows(const TableLayout& layout, const Weight* table, const RowsRead& rows, float unit,
                std::span<float> scores) {
    thread_local std::vector<float> sums;
    sums.resize(layout.width());
    std::ranges::fill(scores, 0.0F);
    for (int block = 0; block < 2; ++block) {
        sum_rows(table, rows.of_block(block), sums);
        for (std::size_t c = 0; c < layout.classes; ++c) scores[c] += unit * rows.scales[block] * sums[c];
    }
}

}  // namespace

std::vector<std::uint32_t> first_rows_for(const CountRows& rows, const Partitions& partitions) {
    std::vector<std::uint32_t> first_rows(partitions.size() + 1);
    for (const auto& row : rows) {
        for (const auto [partition, chains] : row) {
            first_rows[partition + 1] = std::max(first_rows[partition + 1], strength(chains) - weakest + 1);
        }
    }
    for (int depth = 0; depth < partitions.signature_depths(); ++depth)
        first_rows[partitions.first_signature(depth) + 1] = 0;
    std::partial_sum(first_rows.begin(), first_rows.end(), first_rows.begin());
    return first_rows;
}

void TableLayout::locate(std::span<const Count> counts, RowsRead& rows) const {
    const std::uint32_t row_width = width();
    const Blocks blocks(counts, partitions, signature_weight);
    rows.scales = blocks.scales;
    rows.offsets.resize(counts.size());
    std::uint32_t* next = rows.offsets.data();
    for (const std::span<const Count> block : blocks.counts) {
        rows.in_trees = next - rows.offsets.data();
        for (const auto [partition, chains] : block) {
            const bool is_read = has_rows(partition);
            *next = row_for(partition, strength(chains)) * row_width;
            next += is_read ? 1 : 0;
        }
    }
    rows.offsets.resize(next - rows.offsets.data());
}

std::vector<RowsRead> TableLayout::locate_all(const CountRows& counts) const {
    std::vector<RowsRead> patterns(counts.size());
    parallel_each(counts.size(), [&](std::size_t i) { locate(counts[i], patterns[i]); });
    return patterns;
}

void TableLayout::score_all(const float* table, std::span<const RowsRead> patterns,
                            std::span<float> scores) const {
    parallel_each(patterns.size(), [&](std::size_t i) {
        score_rows(*this, table, patterns[i], 1, scores.subspan(i * classes, classes));
    });
}

void TableLayout::scatter(std::span<const RowsRead> patterns, std::span<const float> amounts,
                          std::span<float> table) const {
    for_partition_ranges(first_rows, [&](std::size_t begin, std::size_t end) {
        std::vector<float> scaled(width());
        for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
            for (int block = 0; block < 2; ++block) {
                const auto offsets = patterns[pattern].of_block(block);
                const auto from = std::ranges::lower_bound(offsets, first_rows[begin] * width());
                const auto to = std::lower_bound(from, offsets.end(), first_rows[end] * width());
                if (from == to) continue;
                for (std::size_t c = 0; c < classes; ++c)
                    scaled[c] = patterns[pattern].scales[block] * amounts[pattern * classes + c];
                add_to_rows(scaled, {from, to}, table.data());
            }
        }
    });
}

void TableLayout::to_table(std::span<float> steps) const {
    for_rows_of_each_partition(*this, steps, [](std::span<float> rows, std::size_t row_width) {
        for (float& step : rows.first(row_width)) step *= first_step;
        for (std::size_t i = row_width; i < rows.size(); ++i) rows[i] += rows[i - row_width];
    });
}

void TableLayout::to_steps(std::span<float> table) const {
    for_rows_of_each_partition(*this, table, [](std::span<float> rows, std::size_t row_width) {
        for (std::size_t i = rows.size(); i-- > row_width;) rows[i - row_width] += rows[i];
        for (float& step : rows.first(row_width)) step *= first_step;
    });
}

void TableLayout::from_table(std::span<float> table) const {
    for_rows_of_each_partition(*this, table, [](std::span<float> rows, std::size_t row_width) {
        for (std::size_t i = rows.size(); i-- > row_width;) rows[i] -= rows[i - row_width];
        for (float& step : rows.first(row_width)) step /= first_step;
    });
}

void WeightTable::put_into(Sections& sections, std::vector<std::uint32_t> first_rows,
                           std::span<const float> table) {
    if (table.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw InputError("too many classes for the weighted rule; use --rule sum");
    }
    sections.put("weight rows", std::move(first_rows));
    float largest = 1e-20F;
    for (const float weight : table) largest = std::max(largest, std::abs(weight));
    const float unit = largest / 32'000;
    std::vector<std::int16_t> multiples(table.size());
    std::ranges::transform(table, multiples.begin(), [&](float weight) {
        return static_cast<std::int16_t>(weight / unit + std::copysign(0.5F, weight));
    });
    sections.put("weights", std::move(multiples));
    sections.put("weight unit", std::vector<float>{unit});
}

WeightTable::WeightTable(const Sections& sections, const Partitions& partitions, std::size_t classes,
                         double signature_weight)
    : sections_(sections),
      layout_{partitions, sections.get<std::uint32_t>("weight rows").view(0, partitions.size() + 1), classes,
              signature_weight},
      weights_(sections.get<std::int16_t>("weights")),
      unit_(sections.get<float>("weight unit").view(0, 1)[0]) {
    sections.get<float>("weight unit")
        .require(std::ranges::is_sorted(layout_.first_rows) && weights_.size() == layout_.size() &&
                     unit_ > 0 && unit_ < 1e9F,
                 "the weights are inconsistent");
}

// One pattern reads little of a large table, but a batch is quicker without a check for each row.
const std::int16_t* WeightTable::checked_for(const RowsRead& rows) const {
    constexpr int most_early_queries = 8;
    if (verified_ != nullptr) return verified_;
    if (early_queries_++ >= most_early_queries) return verified_ = weights_.all().data();
    for (const std::uint32_t offset : rows.offsets) weights_.view(offset, layout_.width());
    return weights_.view(0, 0).data();
}

void WeightTable::score(std::span<const Count> counts, std::span<float> scores) const {
    thread_local RowsRead rows;
    layout_.locate(counts, rows);
    score_rows(layout_, checked_for(rows), rows, unit_, scores);
}

}  // namespace claret
