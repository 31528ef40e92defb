#pragma once

#include <vector>

#include "matching/cost.hpp"
#include "matching/matching.hpp"
#include "matching/pair_table.hpp"
#include "partition/footprint.hpp"

namespace claret {

/// Builds the matchings of one unknown pattern with learned ones. Keep one for each thread.
class PairMatcher {
public:
    /// A partition that holds chains of both patterns: its place in each footprint.
    struct SharedPartition {
        std::uint32_t learned, unknown;
    };

    /// Both must outlive the calls to match(), and the footprint must have its ends.
    void start(const Footprint& unknown, const Partitions& partitions, std::uint32_t specific_parts = 1);

    /// Joins the specific partitions, the best supported first. Returns the chains that the two patterns have
    /// in common, over all partitions that were not refused.
    ChainsByExtensions match(const Footprint& learned);

    /// These describe the last match().
    const Matching& matching() const { return matching_; }
    std::span<const SharedPartition> shared_partitions() const { return {shared_.data(), shared_count_}; }

private:
    /// The statements that one or more partitions make alike, so that they join or are refused together.
    struct Claim {
        Ends learned, unknown;
        std::array<std::uint32_t, max_chain_relations> chains{};
        std::uint32_t partitions = 0;
    };

    void find_shared(const Footprint& learned);
    Claim& claim_for(const Ends& learned, const Ends& unknown);
    template <class Use>
    void with_statements(const Footprint& learned, const Claim& claim, const Use& use) const;
    void order_by_support(const Footprint& learned);

    const Footprint* unknown_ = nullptr;
    const Partitions* partitions_ = nullptr;
    std::uint32_t specific_parts_ = 1;
    std::vector<std::uint32_t> place_in_unknown_;  // for each partition; stale unless the footprint agrees
    std::vector<SharedPartition> shared_;
    std::size_t shared_count_ = 0;
    std::vector<Claim> claims_;
    std::vector<std::uint32_t> claim_slots_;
    std::vector<std::uint64_t> order_;
    PairTable<std::uint32_t> votes_;
    Matching matching_;
};

}  // namespace claret
