#pragma once

#include "mapping/growth.hpp"
#include "mapping/merit.hpp"
#include "mapping/warp.hpp"

namespace claret {

/// Maps parts by their positions: from several first guesses, it fits a warp and assigns parts in turn.
class Alignment {
public:
    /// `related` is what relations alone give. False if there are no positions, or they lead to nothing
    /// better.
    bool improve(const Pairing& related, std::span<const Offer> seeds, const Likeness& likeness,
                 const PairMerit& merit, const Space& space);

    // These describe the result of an improve() that returned true.
    const Pairing& best() const { return best_; }
    /// The log odds by which the positions fit better than unrelated ones could be made to. May be negative.
    float beyond_chance() const { return beyond_chance_; }
    /// Whether this learned part lies close to its partner, and clearly closer than to any other part.
    bool is_pinned(std::uint32_t learned) const { return pinned_[learned] != 0; }

private:
    bool is_detailed() const;
    void list_guesses(std::span<const Offer> seeds, bool may_turn);
    void try_pairs(const Pairing& pairs);
    void try_guess(const Motion& motion);
    float link_share() const;
    void reassign();
    void settle();
    void add_strays();
    void perfect_by_relations();
    void keep_if_best();

    const Likeness* likeness_ = nullptr;
    const PairMerit* merit_ = nullptr;
    Warp warp_;
    Growth growth_;
    Pairing trial_, previous_, best_;
    float best_merit_ = 0, beyond_chance_ = 0;
    int repeats_ = 0;  // how many more guesses have led to best_
    std::vector<std::uint8_t> pinned_;
    std::vector<Offer> offers_, anchors_;
    std::vector<std::pair<double, Motion>> guesses_;
};

}  // namespace claret
