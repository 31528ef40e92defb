#include "simd/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#define HWY_WANT_AVX3_DL  // the processors that count bits in vectors
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace claret::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t drain_tally_with(std::uint32_t* tally, std::uint8_t* touched, std::size_t first_group,
                             std::size_t end_group, std::uint32_t* positions, std::uint32_t* values) {
    const hn::CappedTag<std::uint32_t, tally_group> lanes;
    std::size_t size = 0;
    for (std::size_t base = first_group; base < end_group; base += 8) {
        std::uint64_t flags = 0;
        std::memcpy(&flags, touched + base, 8);
        std::memset(touched + base, 0, 8);
        for (; flags != 0; flags &= flags - 1) {
            const std::size_t first = (base + std::countr_zero(flags) / 8) * tally_group;
            for (std::size_t at = first; at < first + tally_group; at += hn::Lanes(lanes)) {
                const auto counts = hn::LoadU(lanes, tally + at);
                const auto used = hn::Ne(counts, hn::Zero(lanes));
                hn::StoreU(hn::Zero(lanes), lanes, tally + at);
                hn::StoreU(hn::Compress(hn::Add(hn::Iota(lanes, 0), hn::Set(lanes, at)), used), lanes,
                           positions + size);
                hn::StoreU(hn::Compress(counts, used), lanes, values + size);
                size += hn::CountTrue(lanes, used);
            }
        }
    }
    return size;
}

// Sums stay in bytes for as long as the caps prove that they fit, and are widened only then.
void add_capped_columns_with(std::span<const CappedColumn> columns, std::span<std::uint32_t> sums) {
    const hn::CappedTag<std::uint8_t, byte_column_alignment> bytes;
    const hn::CappedTag<std::uint32_t, 16> words;
    const hn::Rebind<std::uint8_t, decltype(words)> narrow;
    constexpr std::size_t block = 2048;
    HWY_ALIGN std::uint8_t partial[block];
    for (std::size_t start = 0; start < sums.size(); start += block) {
        const std::size_t size = std::min(block, sums.size() - start);
        for (std::size_t next = 0; next < columns.size();) {
            std::memset(partial, 0, size);
            for (unsigned room = 255; next < columns.size() && columns[next].cap <= room;
                 room -= columns[next++].cap) {
                const auto cap = hn::Set(bytes, columns[next].cap);
                const std::uint8_t* column = columns[next].bytes + start;
                for (std::size_t i = 0; i < size; i += hn::Lanes(bytes)) {
                    hn::Store(
                        hn::Add(hn::Load(bytes, partial + i), hn::Min(hn::LoadU(bytes, column + i), cap)),
                        bytes, partial + i);
                }
            }
            for (std::size_t i = 0; i < size; i += hn::Lanes(words)) {
                std::uint32_t* sum = sums.data() + start + i;
                hn::StoreU(
                    hn::Add(hn::LoadU(words, sum), hn::PromoteTo(words, hn::LoadU(narrow, partial + i))),
                    words, sum);
            }
        }
    }
}

template <class Lanes>
auto load_weights(Lanes lanes, const float* weights) {
    return hn::LoadU(lanes, weights);
}

template <class Lanes>
auto load_weights(Lanes lanes, const std::int16_t* weights) {
    return hn::ConvertTo(lanes, hn::PromoteTo(hn::RebindToSigned<Lanes>(),
                                              hn::LoadU(hn::Rebind<std::int16_t, Lanes>(), weights)));
}

/// Sums slices of `width` classes while they fit, and then narrower ones.
template <std::size_t width, class Weight>
void sum_row_slices(const Weight* table, std::span<const std::uint32_t> offsets, std::span<float> sums) {
    const hn::CappedTag<float, width> lanes;
    for (; hn::Lanes(lanes) <= sums.size();
         sums = sums.subspan(hn::Lanes(lanes)), table += hn::Lanes(lanes)) {
        auto sum = hn::Zero(lanes);
        for (const std::uint32_t offset : offsets) sum = hn::Add(sum, load_weights(lanes, table + offset));
        hn::StoreU(sum, lanes, sums.data());
    }
    if constexpr (width > row_alignment) sum_row_slices<width / 2>(table, offsets, sums);
}

void sum_float_rows(const float* table, std::span<const std::uint32_t> offsets, std::span<float> sums) {
    sum_row_slices<16>(table, offsets, sums);
}

void sum_whole_rows(const std::int16_t* table, std::span<const std::uint32_t> offsets,
                    std::span<float> sums) {
    sum_row_slices<16>(table, offsets, sums);
}

template <std::size_t width>
void add_row_slices(std::span<const float> amounts, std::span<const std::uint32_t> offsets, float* table) {
    const hn::CappedTag<float, width> lanes;
    for (; hn::Lanes(lanes) <= amounts.size();
         amounts = amounts.subspan(hn::Lanes(lanes)), table += hn::Lanes(lanes)) {
        const auto amount = hn::LoadU(lanes, amounts.data());
        for (const std::uint32_t offset : offsets)
            hn::StoreU(hn::Add(amount, hn::LoadU(lanes, table + offset)), lanes, table + offset);
    }
    if constexpr (width > row_alignment) add_row_slices<width / 2>(amounts, offsets, table);
}

void add_to_rows_with(std::span<const float> amounts, std::span<const std::uint32_t> offsets, float* table) {
    add_row_slices<16>(amounts, offsets, table);
}

void list_near_sketches_with(const std::uint64_t* sketches, std::size_t first, std::size_t end,
                             const Sketch& query, std::uint64_t limit, std::vector<std::uint64_t>& near) {
    const hn::CappedTag<std::uint64_t, sketch_group> lanes;
    const Sketch words = query;
    for (std::size_t pattern = first; pattern < end; pattern += hn::Lanes(lanes)) {
        const std::uint64_t* group = sketches + sketch_position(pattern, 0);
        auto distances = hn::Zero(lanes);
        for (std::size_t word = 0; word < sketch_words; ++word) {
            __builtin_prefetch(group + (word + 4 * sketch_words) * sketch_group);
            const auto differences =
                hn::Xor(hn::LoadU(lanes, group + word * sketch_group), hn::Set(lanes, words[word]));
            distances = hn::Add(distances, hn::PopulationCount(differences));
        }
        if (hn::AllFalse(lanes, hn::Lt(distances, hn::Set(lanes, limit)))) continue;
        std::array<std::uint64_t, sketch_group> each{};
        hn::StoreU(distances, lanes, each.data());
        for (std::size_t i = 0; i < std::min(hn::Lanes(lanes), end - pattern); ++i) {
            if (each[i] < limit) near.push_back(each[i] << 32U | (pattern + i));
        }
    }
}

template <class Lanes>
void add_shared_slices(Lanes lanes, std::span<const std::uint32_t>& row, std::span<const std::uint32_t> own,
                       std::array<std::uint64_t, 4>& sums) {
    const hn::RebindToSigned<Lanes> indices;
    const auto last = hn::Set(lanes, own.size() - 1), many = hn::Set(lanes, 255),
               kind_bits = hn::Set(lanes, 3);
    auto sum0 = hn::Zero(lanes), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (; row.size() >= hn::Lanes(lanes); row = row.subspan(hn::Lanes(lanes))) {
        const auto entries = hn::LoadU(lanes, row.data()), theirs = hn::And(entries, many);
        const auto found = hn::GatherIndex(lanes, own.data(),
                                           hn::BitCast(indices, hn::Min(hn::ShiftRight<8>(entries), last)));
        const auto ours = hn::ShiftRight<2>(found), kinds = hn::And(found, kind_bits);
        const auto shared = hn::IfThenElse(hn::Eq(theirs, many), ours, hn::Min(ours, theirs));
        sum0 = hn::Add(sum0, hn::IfThenElseZero(hn::Eq(kinds, hn::Set(lanes, 0)), shared));
        sum1 = hn::Add(sum1, hn::IfThenElseZero(hn::Eq(kinds, hn::Set(lanes, 1)), shared));
        sum2 = hn::Add(sum2, hn::IfThenElseZero(hn::Eq(kinds, hn::Set(lanes, 2)), shared));
        sum3 = hn::Add(sum3, hn::IfThenElseZero(hn::Eq(kinds, kind_bits), shared));
    }
    sums[0] += hn::GetLane(hn::SumOfLanes(lanes, sum0));
    sums[1] += hn::GetLane(hn::SumOfLanes(lanes, sum1));
    sums[2] += hn::GetLane(hn::SumOfLanes(lanes, sum2));
    sums[3] += hn::GetLane(hn::SumOfLanes(lanes, sum3));
}

std::array<std::uint64_t, 4> shared_with_row_with(std::span<const std::uint32_t> row,
                                                  std::span<const std::uint32_t> own) {
    std::array<std::uint64_t, 4> sums{};
    add_shared_slices(hn::ScalableTag<std::uint32_t>(), row, own, sums);
    add_shared_slices(hn::CappedTag<std::uint32_t, 1>(), row, own, sums);
    return sums;
}

}  // namespace claret::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace claret {

HWY_EXPORT(drain_tally_with);
HWY_EXPORT(add_capped_columns_with);
HWY_EXPORT(sum_float_rows);
HWY_EXPORT(sum_whole_rows);
HWY_EXPORT(add_to_rows_with);
HWY_EXPORT(list_near_sketches_with);
HWY_EXPORT(shared_with_row_with);

void list_near_sketches(const std::uint64_t* sketches, std::size_t first, std::size_t end,
                        const Sketch& query, std::uint64_t limit, std::vector<std::uint64_t>& near) {
    HWY_DYNAMIC_DISPATCH(list_near_sketches_with)(sketches, first, end, query, limit, near);
}

std::array<std::uint64_t, 4> shared_with_row(std::span<const std::uint32_t> row,
                                             std::span<const std::uint32_t> own) {
    return HWY_DYNAMIC_DISPATCH(shared_with_row_with)(row, own);
}

std::size_t drain_tally(std::uint32_t* tally, std::uint8_t* touched, std::size_t first_group,
                        std::size_t end_group, std::uint32_t* positions, std::uint32_t* values) {
    return HWY_DYNAMIC_DISPATCH(drain_tally_with)(tally, touched, first_group, end_group, positions, values);
}

void add_capped_columns(std::span<const CappedColumn> columns, std::span<std::uint32_t> sums) {
    HWY_DYNAMIC_DISPATCH(add_capped_columns_with)(columns, sums);
}

void add_to_rows(std::span<const float> amounts, std::span<const std::uint32_t> offsets, float* table) {
    HWY_DYNAMIC_DISPATCH(add_to_rows_with)(amounts, offsets, table);
}

void sum_rows(const float* table, std::span<const std::uint32_t> offsets, std::span<float> sums) {
    HWY_DYNAMIC_DISPATCH(sum_float_rows)(table, offsets, sums);
}

void sum_rows(const std::int16_t* table, std::span<const std::uint32_t> offsets, std::span<float> sums) {
    HWY_DYNAMIC_DISPATCH(sum_whole_rows)(table, offsets, sums);
}

}  // namespace claret
#endif
