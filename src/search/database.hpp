#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "index/count_index.hpp"
#include "index/sketch_index.hpp"
#include "mapping/mapping.hpp"
#include "matching/cost.hpp"
#include "partition/tracer.hpp"
#include "store/pattern_store.hpp"

namespace claret {

/// A learned pattern, ready to be matched.
struct Traced {
    Pattern pattern;
    Footprint footprint;
    Outline outline;
};

/// Up to this many patterns, every search is exact.
inline constexpr std::size_t most_exactly_searched = 20'000;

/// The learned patterns, indexed by their counts. Any number of threads may use it.
class Database {
public:
    /// Adds the index to sections that already hold the patterns and the partitions.
    static void put_index(Sections& sections, const CountsOf& counts_of, const Partitions& partitions,
                          const Cost& cost, const Progress& progress);

    Database(const Sections& sections, const Schema& schema, const Partitions& partitions,
             std::size_t label_count);

    std::size_t size() const { return store_.size(); }
    const Schema& schema() const { return schema_; }
    const Partitions& partitions() const { return partitions_; }
    /// Whether overlaps() passes over patterns whose sketches are far away, unless it is asked for everyone.
    bool shortlists() const { return sketches_.has_value(); }
    void overlaps(std::span<const Count> counts, const Cost& cost, bool everyone,
                  std::vector<Overlap>& found) const;
    /// Cost::mass() of each pattern's chains.
    std::span<const double> masses() const { return masses_; }
    /// Each pattern's set of classes, by number.
    std::span<const std::uint32_t> labels() const { return labels_; }

    /// Traces the pattern, or remembers having done so while the memory set aside for that lasts.
    std::shared_ptr<const Traced> traced(std::size_t index) const;

private:
    struct Remembered {
        std::atomic<bool> ready;
        std::shared_ptr<const Traced> traced;
    };

    const Schema& schema_;
    const Partitions& partitions_;
    PatternStore store_;
    Sections sections_;  // keeps the spans alive
    std::optional<CountIndex> index_;
    std::optional<SketchIndex> sketches_;
    std::span<const double> masses_;
    std::span<const std::uint32_t> labels_;
    mutable std::vector<Remembered> remembered_;
    mutable std::size_t remembered_bytes_ = 0;
    mutable std::mutex remembering_;
};

}  // namespace claret
