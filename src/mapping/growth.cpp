#include "mapping/growth.hpp"

#include <utility>

namespace claret {
namespace {

/// Around a pair with more pairs of free neighbours than this, only the likely ones are offered.
constexpr std::size_t most_neighbour_pairs = 256;
constexpr int most_seed_rounds = 4;
/// In kept links.
constexpr float likeness_weight = 1.5F;
constexpr float other_label_price = 1.5F;

}  // namespace

void Growth::start(const Likeness& likeness, Pairing& pairing) {
    likeness_ = &likeness;
    pairing_ = &pairing;
    kept_.reset(pairing.learned().size(), pairing.unknown().size());
    heap_.clear();
    hubs_.clear();
}

float Growth::worth_of(std::uint32_t learned, std::uint32_t unknown, float kept) const {
    const float broken = static_cast<float>(pairing_->mapped_neighbours(learned, unknown)) - 2 * kept;
    return kept - broken / 2 + likeness_weight * likeness_->overall(learned, unknown) -
           (likeness_->same_label(learned, unknown) ? 0.0F : other_label_price);
}

void Growth::offer(const Link& learned, const Link& unknown) {
    const float kept = kept_(learned.to, unknown.to) += Pairing::agreement(learned, unknown);
    heap_.push_back({worth_of(learned.to, unknown.to, kept), learned.to, unknown.to});
    std::push_heap(heap_.begin(), heap_.end());
}

void Growth::offer_around(std::uint32_t learned, std::uint32_t unknown) {
    free_learned_.clear();
    free_unknown_.clear();
    for (const Link& link : pairing_->learned().links_of(learned)) {
        if (pairing_->unknown_of(link.to) == no_part) free_learned_.push_back(&link);
    }
    for (const Link& link : pairing_->unknown().links_of(unknown)) {
        if (pairing_->learned_of(link.to) == no_part) free_unknown_.push_back(&link);
    }
    if (free_learned_.size() * free_unknown_.size() > most_neighbour_pairs)
        return offer_around_hub(learned, unknown);
    for (const Link* here : free_learned_) {
        for (const Link* there : free_unknown_) offer(*here, *there);
    }
}

void Growth::offer_around_hub(std::uint32_t learned, std::uint32_t unknown) {
    const auto list = [](const std::vector<const Link*>& links, const Outline& outline, auto& keyed) {
        keyed.clear();
        for (std::uint32_t i = 0; i < links.size(); ++i)
            keyed.emplace_back(outline.keys[links[i]->to] ^ links[i]->marks.label >> 8U, i);
    };
    list(free_learned_, pairing_->learned(), keyed_learned_);
    list(free_unknown_, pairing_->unknown(), keyed_unknown_);
    paired_off_.clear();
    pair_by_keys(keyed_learned_, keyed_unknown_, paired_off_);
    for (const Offer& pair : paired_off_) {
        const Link &here = *free_learned_[pair.learned], &there = *free_unknown_[pair.unknown];
        if (likeness_->favourite(here.to) != there.to) offer(here, there);
    }
    for (const Link* here : free_learned_) {
        const std::uint32_t favourite = likeness_->favourite(here->to);
        if (favourite == no_part || pairing_->learned_of(favourite) != no_part) continue;
        if (const Link* there = pairing_->unknown().link_between(unknown, favourite)) offer(*here, *there);
    }
    hubs_.push_back(learned);
}

void Growth::spread() {
    // Neighbours of a hub whose one offer went to another part get a few more chances.
    for (int round = 0; round < most_seed_rounds && !heap_.empty(); ++round) {
        while (!heap_.empty()) {
            std::pop_heap(heap_.begin(), heap_.end());
            Offer best = heap_.back();
            heap_.pop_back();
            if (!pairing_->are_free(best.learned, best.unknown)) continue;
            const float worth = worth_of(best.learned, best.unknown, kept_.at(best.learned, best.unknown));
            if (worth < best.worth && hubs_.empty()) {
                best.worth = worth;
                heap_.push_back(best);
                std::push_heap(heap_.begin(), heap_.end());
                continue;
            }
            pairing_->add(best.learned, best.unknown);
            offer_around(best.learned, best.unknown);
        }
        for (const std::uint32_t hub : std::exchange(hubs_, {})) offer_around(hub, pairing_->unknown_of(hub));
    }
}

void Growth::plant(const Offer& seed) {
    if (!pairing_->are_free(seed.learned, seed.unknown)) return;
    pairing_->add(seed.learned, seed.unknown);
    offer_around(seed.learned, seed.unknown);
    spread();
}

void Growth::plant_the_rest(bool only_apart) {
    for (int round = 0; round < most_seed_rounds && pairing_->size() < pairing_->most_pairs(); ++round) {
        likeness_->list_seeds(*pairing_, later_seeds_);
        std::erase_if(later_seeds_, [&](const Offer& seed) {
            return only_apart && pairing_->mapped_neighbours(seed.learned, seed.unknown) > 0;
        });
        if (later_seeds_.empty()) return;
        for (const Offer& seed : later_seeds_) plant(seed);
    }
}

void Growth::extend(const Likeness& likeness, Pairing& pairing) {
    if (pairing.size() == pairing.most_pairs()) return;
    start(likeness, pairing);
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) { offer_around(learned, unknown); });
    spread();
}

void Growth::grow(const Likeness& likeness, const Offer& first, Pairing& pairing) {
    pairing.clear();
    start(likeness, pairing);
    plant(first);
    plant_the_rest(false);
}

void Growth::complete(const Likeness& likeness, Pairing& pairing) {
    extend(likeness, pairing);
    if (pairing.size() < pairing.most_pairs()) plant_the_rest(true);
}

}  // namespace claret
