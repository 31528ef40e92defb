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

    /// Traces the same pattern again in other detail, without measuring it anew.
    void retrace(const Pattern& pattern, const Schema& schema, const Partitions& partitions, Detail detail,
                 Footprint& footprint);

    /// The chains of the pattern that was traced last.
    const Chains& chains() const { return chains_; }

private:
    struct Visit {
        std::uint32_t chain, partition;
    };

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

}  // namespace claret
