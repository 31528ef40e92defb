#pragma once

#include "mapping/likeness.hpp"

namespace claret {

/// Spreads a mapping along relations: each pair votes for the pairs of its neighbours, and the pair with the
/// most support joins next.
class Growth {
public:
    /// Grows from the pairs that `pairing` has.
    void extend(const Likeness& likeness, Pairing& pairing);
    /// Starts afresh from one pair. Where relations lead no further, it goes on from other seeds.
    void grow(const Likeness& likeness, const Offer& first, Pairing& pairing);
    /// Extends, and then grows further pieces from pairs that no relation joins to the rest.
    void complete(const Likeness& likeness, Pairing& pairing);

private:
    void start(const Likeness& likeness, Pairing& pairing);
    float worth_of(std::uint32_t learned, std::uint32_t unknown, float kept) const;
    void offer(const Link& learned, const Link& unknown);
    void offer_around(std::uint32_t learned, std::uint32_t unknown);
    void offer_around_hub(std::uint32_t learned, std::uint32_t unknown);
    void spread();
    void plant(const Offer& seed);
    void plant_the_rest(bool only_apart);

    const Likeness* likeness_ = nullptr;
    Pairing* pairing_ = nullptr;
    PairValues kept_;
    std::vector<Offer> heap_, paired_off_, later_seeds_;
    std::vector<const Link*> free_learned_, free_unknown_;
    std::vector<KeyedPart> keyed_learned_, keyed_unknown_;
    std::vector<std::uint32_t> hubs_;
};

}  // namespace claret
