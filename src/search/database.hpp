#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "index/count_index.hpp"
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

/// This thread's tracer.
Tracer& local_tracer();

ChainsByExtensions chains_by_extensions(std::span<const Count> counts, const Partitions& partitions);

/// The learned patterns, indexed by their counts. Any number of threads may use it.
class Database {
public:
    /// Adds the index to sections that already hold the patterns and the partitions.
    static void put_index(Sections& sections, const CountRows& rows, const Partitions& partitions,
                          const Cost& cost);

    Database(const Sections& sections, const Schema& schema, const Partitions& partitions,
             std::size_t label_count);

    std::size_t size() const { return store_.size(); }
    const Schema& schema() const { return schema_; }
    const Partitions& partitions() const { return partitions_; }
    const CountIndex& index() const { return index_; }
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
    CountIndex index_;  // keeps all sections alive
    std::span<const double> masses_;
    std::span<const std::uint32_t> labels_;
    mutable std::vector<Remembered> remembered_;
    mutable std::size_t remembered_bytes_ = 0;
    mutable std::mutex remembering_;
};

}  // namespace claret
