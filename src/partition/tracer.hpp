#pragma once

#include "partition/footprint.hpp"
#include "partition/partitions.hpp"
#include "partition/signatures.hpp"

namespace claret {

/// Sends a pattern's chains through all partitions. It holds only buffers, so keep one for each thread.
class Tracer {
public:
    enum Detail {
        counts_only,      ///< Counts in all partitions.
        matching_counts,  ///< Counts in the partitions of p(U, L).
        with_ends,        ///< Those, and where their chains start and end.
    };

    void trace(const Pattern& pattern, const Schema& schema, const Partitions& partitions, Detail detail,
               Footprint& footprint);

    /// Gives `whole` the counts in all partitions, for the pattern that was `traced` last in those of p(U,
    /// L).
    void complete(const Footprint& traced, const Partitions& partitions, Footprint& whole);

    /// The chains of the pattern that was traced last.
    const Chains& chains() const { return chains_; }

private:
    struct Visit {
        std::uint32_t chain, partition;
    };

    void trace_trees(const Partitions& partitions, std::size_t first, std::size_t end, Detail detail,
                     Footprint& footprint);
    void descend(std::span<const Node> nodes, std::span<const std::uint32_t> roots);
    void visit_signatures(const Graph& graph, const Schema& schema, const Partitions& partitions);
    void reserve_visits(std::size_t more);
    void collect(std::uint32_t first, std::uint32_t end, Detail detail, Footprint& footprint);
    void list_ends_as_masks(std::size_t first_count, Footprint& footprint);
    void list_ends_in_pool(std::size_t first_count, Footprint& footprint);

    Chains chains_;
    Signatures signatures_;
    std::vector<Visit> visits_, extending_;
    std::size_t visit_count_ = 0;
    std::vector<std::uint32_t> tally_;   // for each partition; all zeros between uses
    std::vector<std::uint8_t> touched_;  // for each group of partitions in tally_; all zeros between uses
    std::vector<std::uint32_t> slot_of_, members_, member_ends_;
};

/// This thread's tracer.
Tracer& local_tracer();

std::vector<Count> counts_of(const Pattern& pattern, const Schema& schema, const Partitions& partitions,
                             Tracer::Detail detail = Tracer::counts_only);

}  // namespace claret
