#pragma once

#include <functional>

#include "claret/progress.hpp"
#include "matching/cost.hpp"
#include "partition/footprint.hpp"
#include "store/sections.hpp"

namespace claret {

/// Supplies a learned pattern's counts, by its number. It is called from many threads.
using CountsOf = std::function<std::vector<Count>(std::size_t pattern)>;

/// A learned pattern and an upper bound on the mass of the chains that it shares with the unknown one.
struct Overlap {
    std::uint32_t pattern;
    double shared_mass;
};

/// The index of a large database. Each pattern has a sketch of 512 bits, one bit of each of 512 min-hashes of
/// its chains; two sketches agree the more, the more chains the patterns share. A query reads all sketches,
/// and the counts of only the nearest few thousand.
class SketchIndex {
public:
    /// Returns each pattern's mass.
    static std::vector<double> put_into(Sections& sections, std::size_t pattern_count,
                                        const CountsOf& counts_of, const Partitions& partitions,
                                        const Cost& cost, const Progress& progress);
    static bool is_in(const Sections& sections);

    SketchIndex(const Sections& sections, std::size_t pattern_count, const Partitions& partitions);

    /// The overlaps with the patterns whose sketches are nearest, or with `everyone`, in order of their
    /// numbers.
    void overlaps(std::span<const Count> counts, const Cost& cost, bool everyone,
                  std::vector<Overlap>& found) const;

private:
    void shortlist(std::span<const Count> counts, const Cost& cost, std::vector<Overlap>& found) const;

    const Partitions& partitions_;
    std::size_t size_;
    Stored<std::uint32_t> rows_;  // keeps the spans alive
    std::span<const std::uint64_t> row_starts_;
    std::span<const std::uint64_t> sketches_;
};

}  // namespace claret
