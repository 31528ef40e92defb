#pragma once

#include <algorithm>
#include <bit>

#include "mapping/mapping.hpp"
#include "mapping/pairing.hpp"

namespace claret {

using PairValues = PairTable<float, 128 * 128>;

/// A part with its Outline key.
using KeyedPart = std::pair<std::uint64_t, std::uint32_t>;

/// Pairs off parts whose keys share at least a byte, the longest shared starts first, in near-linear time.
/// Appends the pairs to `offers` and leaves the rest in the lists.
void pair_by_keys(std::vector<KeyedPart>& learned, std::vector<KeyedPart>& unknown,
                  std::vector<Offer>& offers);

/// How alike two parts are, before anything is mapped.
class Likeness {
public:
    /// Each shared partition votes for the pairs of its sources and of its targets, small blocks counting
    /// most.
    void count_votes(const MappedPattern& learned, const MappedPattern& unknown, const PairMatcher& matcher);

    /// From 0 to 1, which means that neither part has more votes with any other.
    float votes(std::uint32_t learned, std::uint32_t unknown) const {
        return 2 * votes_.at(learned, unknown) / (most_of_learned_[learned] + most_of_unknown_[unknown]);
    }
    /// From 0 to 1: the votes, and how far the surroundings agree.
    float overall(std::uint32_t learned, std::uint32_t unknown) const {
        const int depths = std::countl_zero(learned_->keys[learned] ^ unknown_->keys[unknown]) / 8;
        return vote_share_ * votes(learned, unknown) +
               (1 - vote_share_) * float(depths) / Outline::key_depths;
    }
    /// Leaves the votes out of overall(), for when positions may have misled them.
    void distrust_votes() { vote_share_ = 0; }
    bool same_label(std::uint32_t learned, std::uint32_t unknown) const {
        return learned_->labels[learned] == unknown_->labels[unknown];
    }
    /// The unknown part with most votes, or no_part.
    std::uint32_t favourite(std::uint32_t learned) const { return favourites_[learned]; }

    /// Likely pairs among the parts that are still free, the likeliest first.
    void list_seeds(const Pairing& pairing, std::vector<Offer>& seeds) const;

private:
    void vote(const Footprint& learned, PartSet rows, const Footprint& unknown, PartSet columns);

    const Outline *learned_ = nullptr, *unknown_ = nullptr;
    PairValues votes_;
    float vote_share_ = 0;
    std::vector<float> most_of_learned_, most_of_unknown_;
    std::vector<std::uint32_t> favourites_;
};

}  // namespace claret
