#include "index/sketch_index.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "simd/kernels.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

constexpr std::size_t sketch_bits = 64 * sketch_words;
constexpr std::size_t shortlist_size = 2000;
/// A stored count has 8 bits under its partition's number. The highest value means "at least".
constexpr std::uint32_t many_chains = 255;

std::size_t whole_groups(std::size_t patterns) {
    return (patterns + sketch_group - 1) / sketch_group * sketch_group;
}

// The n-th chain of a partition is an element of a set, so that sets overlap as counts do. Each element races
// for one bit, an extended chain with the handicap v(l) that it has in p(U, L).
Sketch sketch_of(std::span<const Count> counts, const Partitions& partitions, const Cost& cost) {
    std::array<std::uint64_t, max_chain_relations> handicaps{};
    for (int l = 0; l < max_chain_relations; ++l)
        handicaps[l] = std::llround(16 * std::min(cost.branching(l), 1e6));
    std::array<std::uint64_t, sketch_bits> winners;
    winners.fill(std::numeric_limits<std::uint64_t>::max());
    for (const auto [partition, chains] : counts) {
        const std::uint64_t handicap = handicaps[partitions.extensions(partition)];
        for (std::uint64_t chain = 0; chain < chains; ++chain) {
            const std::uint64_t hash = scramble(chain << 32U | partition);
            std::uint64_t& winner = winners[(hash >> 1U) % sketch_bits];
            winner = std::min(winner, (hash >> 32U) * handicap << 1U | (hash & 1U));
        }
    }
    Sketch sketch{};
    for (std::size_t bit = 0; bit < sketch_bits; ++bit) sketch[bit / 64] |= (winners[bit] & 1U) << (bit % 64);
    return sketch;
}

}  // namespace

std::vector<double> SketchIndex::put_into(Sections& sections, std::size_t pattern_count,
                                          const CountsOf& counts_of, const Partitions& partitions,
                                          const Cost& cost, const Progress& progress) {
    constexpr std::size_t batch_size = 4096;
    std::vector<double> masses(pattern_count);
    std::vector<std::uint64_t> sketches(whole_groups(pattern_count) * sketch_words), row_starts{0};
    std::vector<std::uint32_t> rows;
    std::vector<std::vector<std::uint32_t>> batch(batch_size);
    for (std::size_t first = 0; first < pattern_count; first += batch_size) {
        report(progress, "indexing", first, pattern_count);
        batch.resize(std::min(batch_size, pattern_count - first));
        parallel_each(batch.size(), [&](std::size_t i) {
            const std::size_t pattern = first + i;
            const std::vector<Count> counts = counts_of(pattern);
            masses[pattern] = cost.mass(chains_by_extensions(counts, partitions));
            const Sketch sketch = sketch_of(counts, partitions, cost);
            for (std::size_t word = 0; word < sketch_words; ++word)
                sketches[sketch_position(pattern, word)] = sketch[word];
            batch[i].clear();
            for (const auto [partition, chains] : counts)
                batch[i].push_back(partition << 8U | std::min(chains, many_chains));
        });
        for (const auto& row : batch) {
            rows.append_range(row);
            row_starts.push_back(rows.size());
        }
        if (first == 0)
            rows.reserve(rows.size() / batch.size() * pattern_count / 4 * 5);  // spares a copy of gigabytes
    }
    sections.put("sketches", std::move(sketches));
    sections.put("count rows", std::move(rows));
    sections.put("count row starts", std::move(row_starts));
    return masses;
}

bool SketchIndex::is_in(const Sections& sections) {
    return sections.get<std::uint64_t>("sketches").size() > 0;
}

SketchIndex::SketchIndex(const Sections& sections, std::size_t pattern_count, const Partitions& partitions)
    : partitions_(partitions),
      size_(pattern_count),
      rows_(sections.get<std::uint32_t>("count rows")),
      row_starts_(sections.get<std::uint64_t>("count row starts").view(0, pattern_count + 1)),
      sketches_(sections.get<std::uint64_t>("sketches").view(0, whole_groups(pattern_count) * sketch_words)) {
}

void SketchIndex::shortlist(std::span<const Count> counts, const Cost& cost,
                            std::vector<Overlap>& found) const {
    thread_local std::vector<std::uint64_t> near;  // each is a distance over a pattern's number
    const Sketch sketch = sketch_of(counts, partitions_, cost);
    const std::size_t wanted = shortlist_size;
    // The limit falls as the scan goes on, so that few patterns ever get onto the list.
    constexpr std::size_t stride = 512 * sketch_group;
    std::uint64_t limit = sketch_bits + 1;
    const auto keep_nearest = [&] {
        std::nth_element(near.begin(), near.begin() + wanted, near.end());
        limit = near[wanted] >> 32U;
        near.resize(wanted);
    };
    near.clear();
    for (std::size_t first = 0; first < size_; first += stride) {
        list_near_sketches(sketches_.data(), first, std::min(first + stride, size_), sketch, limit, near);
        if (near.size() > 2 * wanted) keep_nearest();
    }
    if (near.size() > wanted) keep_nearest();
    for (const std::uint64_t entry : near) found.push_back({static_cast<std::uint32_t>(entry), 0});
    std::ranges::sort(found, {}, &Overlap::pattern);
}

void SketchIndex::overlaps(std::span<const Count> counts, const Cost& cost, bool everyone,
                           std::vector<Overlap>& found) const {
    found.clear();
    if (!everyone) shortlist(counts, cost, found);
    for (std::uint32_t pattern = 0; everyone && pattern < size_; ++pattern) found.push_back({pattern, 0});

    // For each partition, the unknown pattern's chains over their number of extensions. All zeros between
    // uses.
    thread_local std::vector<std::uint32_t> own;
    own.resize(std::max<std::size_t>(own.size(), partitions_.size()));
    const auto row_of = [&](const Overlap& overlap) {
        return rows_.view(row_starts_[overlap.pattern],
                          row_starts_[overlap.pattern + 1] - row_starts_[overlap.pattern]);
    };
    thread_local std::vector<std::span<const std::uint32_t>> rows;
    rows.resize(found.size());
    std::ranges::transform(found, rows.begin(), row_of);  // may throw, so it comes before `own` is written

    for (const auto [partition, chains] : counts)
        own[partition] = chains << 2U | partitions_.extensions(partition);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (i + 1 < found.size()) {
            for (std::size_t at = 0; at < rows[i + 1].size(); at += 16) __builtin_prefetch(&rows[i + 1][at]);
        }
        found[i].shared_mass = cost.mass(shared_with_row(rows[i], std::span(own).first(partitions_.size())));
    }
    for (const Count& count : counts) own[count.partition] = 0;
}

}  // namespace claret
