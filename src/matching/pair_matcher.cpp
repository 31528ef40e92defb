#include "matching/pair_matcher.hpp"

#include <algorithm>

namespace claret {
namespace {

/// Broader partitions count in the score, but would fill the evidence with ones.
inline bool is_specific(const Footprint& footprint, Ends ends, std::uint32_t most_parts) {
    const bool is_listed = ends.sources != 0;
    if (!footprint.uses_masks())
        return is_listed &&
               std::max(footprint.size_of(ends.sources), footprint.size_of(ends.targets)) <= most_parts;
    for (std::uint32_t part = 0; part < most_parts; ++part)
        ends = {ends.sources & (ends.sources - 1), ends.targets & (ends.targets - 1)};
    return is_listed & ((ends.sources | ends.targets) == 0);
}

std::uint32_t cells_of(const Statement& statement) {
    return statement.learned.size() * statement.unknown.size();
}

template <class Visit>
void for_each_cell(const Statement& statement, const Visit& visit) {
    for (const std::uint32_t learned : statement.learned) {
        for (const std::uint32_t unknown : statement.unknown) visit(learned, unknown);
    }
}

}  // namespace

void PairMatcher::start(const Footprint& unknown, const Partitions& partitions,
                        std::uint32_t specific_parts) {
    specific_parts_ = specific_parts;
    unknown_ = &unknown;
    partitions_ = &partitions;
    if (place_in_unknown_.size() < partitions.size()) place_in_unknown_.resize(partitions.size());
    for (std::uint32_t place = 0; place < unknown.counts.size(); ++place) {
        place_in_unknown_[unknown.counts[place].partition] = place;
    }
}

void PairMatcher::find_shared(const Footprint& learned) {
    if (shared_.size() <= learned.counts.size()) shared_.resize(learned.counts.size() + 1);
    const Count* unknown = unknown_->counts.data();
    const std::uint32_t last = unknown_->counts.size() - 1;
    SharedPartition* next = shared_.data();
    for (std::uint32_t place = 0; place < learned.counts.size(); ++place) {
        const std::uint32_t partition = learned.counts[place].partition;
        const std::uint32_t other = std::min(place_in_unknown_[partition], last);
        *next = {place, other};
        next += unknown[other].partition == partition ? 1 : 0;
    }
    shared_count_ = next - shared_.data();
}

PairMatcher::Claim& PairMatcher::claim_for(const Ends& learned, const Ends& unknown) {
    const std::uint64_t hash =
        ((learned.sources * 0x9e3779b97f4a7c15U + learned.targets) * 0xbf58476d1ce4e5b9U +
         unknown.sources * 0x94d049bb133111ebU + unknown.targets) *
        0xd6e8feb86659fd93U;
    const std::size_t mask = claim_slots_.size() - 1;
    for (std::size_t slot = hash >> std::countl_zero(mask);; slot = (slot + 1) & mask) {
        if (claim_slots_[slot] == 0) {
            claim_slots_[slot] = claims_.size() + 1;
            return claims_.emplace_back(Claim{learned, unknown});
        }
        Claim& claim = claims_[claim_slots_[slot] - 1];
        if (claim.learned == learned && claim.unknown == unknown) return claim;
    }
}

template <class Use>
void PairMatcher::with_statements(const Footprint& learned, const Claim& claim, const Use& use) const {
    std::array<Footprint::Buffer, 4> buffers;
    const std::array<Statement, 2> statements{
        Statement{learned.parts_of(claim.learned.sources, buffers[0]),
                  unknown_->parts_of(claim.unknown.sources, buffers[1])},
        Statement{learned.parts_of(claim.learned.targets, buffers[2]),
                  unknown_->parts_of(claim.unknown.targets, buffers[3])}};
    use(statements);
}

// Every partition votes for the cells of its blocks, small blocks counting most. Votes are whole numbers and
// ties go to the lower partition, so the order of parts makes no difference.
void PairMatcher::order_by_support(const Footprint& learned) {
    constexpr std::uint32_t whole_vote = 36;
    votes_.reset(learned.part_count, unknown_->part_count);
    for (const Claim& claim : claims_) {
        with_statements(learned, claim, [&](const auto& statements) {
            for (const Statement& statement : statements) {
                const std::uint32_t vote = claim.partitions * (whole_vote / cells_of(statement));
                for_each_cell(statement, [&](auto row, auto column) { votes_(row, column) += vote; });
            }
        });
    }
    order_.clear();
    for (std::uint32_t index = 0; index < claims_.size(); ++index) {
        std::uint32_t support = 0;
        with_statements(learned, claims_[index], [&](const auto& statements) {
            for (const Statement& statement : statements) {
                std::uint32_t sum = 0;
                for_each_cell(statement, [&](auto row, auto column) { sum += votes_(row, column); });
                support += sum / cells_of(statement);
            }
        });
        order_.push_back(std::uint64_t{~support} << 32U | index);
    }
    std::sort(order_.begin(), order_.end());
}

ChainsByExtensions PairMatcher::match(const Footprint& learned) {
    find_shared(learned);
    claims_.clear();
    claim_slots_.assign(std::bit_ceil(2 * shared_count_ + 2), 0);
    ChainsByExtensions common{};
    for (const auto [here, there] : shared_partitions()) {
        const std::uint32_t chains = std::min(learned.counts[here].chains, unknown_->counts[there].chains);
        const int extensions = partitions_->extensions(learned.counts[here].partition);
        common[extensions] += chains;
        if (is_specific(learned, learned.ends[here], specific_parts_) &
            is_specific(*unknown_, unknown_->ends[there], specific_parts_)) {
            Claim& claim = claim_for(learned.ends[here], unknown_->ends[there]);
            claim.chains[extensions] += chains;
            ++claim.partitions;
        }
    }
    order_by_support(learned);

    matching_.reset(learned.part_count, unknown_->part_count);
    for (const std::uint64_t entry : order_) {
        const Claim& claim = claims_[static_cast<std::uint32_t>(entry)];
        with_statements(learned, claim, [&](const auto& statements) {
            if (matching_.join(statements)) return;
            for (int l = 0; l < max_chain_relations; ++l) common[l] -= claim.chains[l];
        });
    }
    return common;
}

}  // namespace claret
