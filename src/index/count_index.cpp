#include "index/count_index.hpp"

#include <algorithm>

namespace claret {
namespace {

constexpr std::uint32_t full_byte = 255;
/// A partition is common if one pattern in this many has it.
constexpr std::size_t common_one_in = 40;

std::size_t padded_column_size(std::size_t patterns) {
    return (patterns + byte_column_alignment - 1) / byte_column_alignment * byte_column_alignment;
}

}  // namespace

void CountIndex::put_into(Sections& sections, std::span<const std::vector<Count>> rows,
                          std::size_t partition_count) {
    const std::size_t column_size = padded_column_size(rows.size());
    std::vector<std::uint32_t> holders(partition_count), overflowing(partition_count);
    for (const auto& row : rows) {
        for (const Count& count : row) {
            ++holders[count.partition];
            if (count.chains > full_byte) ++overflowing[count.partition];
        }
    }
    std::vector<Entry> entries(partition_count + 1);
    std::uint32_t column_count = 0;
    for (std::size_t partition = 0; partition < partition_count; ++partition) {
        const bool common = holders[partition] * common_one_in >= column_size;
        if (common) entries[partition].column = ++column_count;
        entries[partition + 1].first_posting =
            entries[partition].first_posting + (common ? overflowing : holders)[partition];
        holders[partition] = entries[partition].first_posting;
    }
    std::vector<std::uint32_t>& next_posting = holders;
    std::vector<std::uint8_t> columns(column_count * column_size);
    std::vector<Posting> postings(entries.back().first_posting);
    for (std::uint32_t pattern = 0; pattern < rows.size(); ++pattern) {
        for (auto [partition, chains] : rows[pattern]) {
            if (const std::uint32_t column = entries[partition].column; column != 0) {
                columns[(column - 1) * column_size + pattern] = std::min(chains, full_byte);
                chains -= std::min(chains, full_byte);
            }
            if (chains > 0) postings[next_posting[partition]++] = {pattern, chains};
        }
    }
    sections.put("index entries", std::move(entries));
    sections.put("index postings", std::move(postings));
    sections.put("index columns", std::move(columns));
}

CountIndex::CountIndex(const Sections& sections, std::size_t pattern_count, std::size_t partition_count)
    : sections_(sections),
      entries_(sections.get<Entry>("index entries").view(0, partition_count + 1)),
      postings_(sections.get<Posting>("index postings").view(0, entries_.back().first_posting)),
      columns_(sections.get<std::uint8_t>("index columns").all()),
      column_size_(padded_column_size(pattern_count)) {
    bool sound = true;
    for (std::size_t partition = 0; partition < partition_count; ++partition) {
        sound &= entries_[partition].first_posting <= entries_[partition + 1].first_posting &&
                 entries_[partition].column * column_size_ <= columns_.size();
    }
    for (const Posting& posting : postings_) sound &= posting.pattern < pattern_count;
    sections.get<Entry>("index entries").require(sound, "the index is inconsistent");
}

void CountIndex::shared_chains(std::span<const Count> counts, std::vector<std::uint32_t>& shared) const {
    thread_local std::vector<CappedColumn> common;
    common.clear();
    shared.assign(column_size_, 0);
    std::uint32_t* sums = shared.data();
    for (auto [partition, chains] : counts) {
        const Entry entry = entries_[partition];
        if (entry.column != 0) {
            const auto cap = static_cast<std::uint8_t>(std::min(chains, full_byte));
            common.push_back({&columns_[(entry.column - 1) * column_size_], cap});
            chains -= cap;
            if (chains == 0) continue;
        }
        const std::uint32_t end = entries_[partition + 1].first_posting;
        for (const Posting posting : postings_.subspan(entry.first_posting, end - entry.first_posting)) {
            sums[posting.pattern] += std::min(chains, posting.chains);
        }
    }
    add_capped_columns(common, shared);
}

}  // namespace claret
