#include "mapping/pairing.hpp"

namespace claret {

void Pairing::reset(const Outline& learned, const Outline& unknown) {
    learned_ = &learned;
    unknown_ = &unknown;
    unknown_of_.assign(learned.size(), no_part);
    learned_of_.assign(unknown.size(), no_part);
    around_learned_.assign(learned.size(), 0);
    around_unknown_.assign(unknown.size(), 0);
    size_ = 0;
}

void Pairing::count_around(std::uint32_t learned, std::uint32_t unknown, int change) {
    for (const Link& link : learned_->links_of(learned)) around_learned_[link.to] += change;
    for (const Link& link : unknown_->links_of(unknown)) around_unknown_[link.to] += change;
    size_ += change;
}

void Pairing::add(std::uint32_t learned, std::uint32_t unknown) {
    unknown_of_[learned] = unknown;
    learned_of_[unknown] = learned;
    count_around(learned, unknown, 1);
}

void Pairing::remove(std::uint32_t learned) {
    const std::uint32_t unknown = unknown_of_[learned];
    unknown_of_[learned] = learned_of_[unknown] = no_part;
    count_around(learned, unknown, -1);
}

Pairing::Links Pairing::links_at(std::uint32_t learned, std::uint32_t unknown) const {
    Links links{0, static_cast<float>(mapped_neighbours(learned, unknown))};
    const auto compare = [&](std::span<const Link> own, const std::vector<std::uint32_t>& partners,
                             const Outline& other, std::uint32_t other_part) {
        for (const Link& link : own) {
            if (partners[link.to] == no_part) continue;
            if (const Link* twin = other.link_between(other_part, partners[link.to])) {
                links.kept += agreement(link, *twin);
                links.broken -= 2;
            }
        }
    };
    const auto here = learned_->links_of(learned), there = unknown_->links_of(unknown);
    here.size() <= there.size() ? compare(here, unknown_of_, *unknown_, unknown)
                                : compare(there, learned_of_, *learned_, learned);
    return links;
}

Pairing::Links Pairing::all_links() const {
    Links sum;
    for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        const Links links = links_at(learned, unknown);
        sum = {sum.kept + links.kept / 2, sum.broken + links.broken / 2};
    });
    return sum;
}

bool Pairing::is_flawless_at(std::uint32_t learned, std::uint32_t unknown) const {
    return learned_->marks[learned].label == unknown_->marks[unknown].label &&
           2 * links_at(learned, unknown).kept == float(mapped_neighbours(learned, unknown));
}

bool Pairing::is_flawless() const {
    if (size_ < most_pairs()) return false;
    bool flawless = true;
    for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        flawless = flawless && is_flawless_at(learned, unknown);
    });
    return flawless;
}

}  // namespace claret
