#include "find/loose_parts.hpp"

#include <utility>

namespace claret::find {

LooseParts::LooseParts(std::span<std::uint32_t> images, std::vector<std::uint32_t> free, Admits admits,
                       Effort& effort)
    : images_(images),
      free_(std::move(free)),
      admits_(std::move(admits)),
      effort_(effort),
      slots_(images.size()) {
    std::ranges::reverse(free_);  // they are taken from the back
}

void LooseParts::for_each_set(const std::function<bool()>& visit) {
    for (std::size_t loose = 0; loose < slots_.size(); ++loose) {
        if (!find_place(loose, loose)) return;
    }
    vary_from(0, visit);
}

/// Places a loose part, so that one free part joins the set, in the empty `slot`, and none leaves it.
bool LooseParts::find_place(std::size_t loose, std::size_t slot) {
    effort_.spend(20);
    seen_.assign(slots_.size(), false);
    return !free_.empty() && augment(loose, slot);
}

bool LooseParts::augment(std::size_t loose, std::size_t slot) {
    const auto place =
        std::find_if(free_.rbegin(), free_.rend(), [&](std::uint32_t at) { return admits_(loose, at); });
    if (place != free_.rend()) {
        slots_[slot] = {*place, loose};
        free_.erase(std::next(place).base());
        return true;
    }
    effort_.spend(2 * slots_.size());
    for (std::size_t other = 0; other < slots_.size() && !effort_.is_spent(); ++other) {
        if (seen_[other] || slots_[other].at == no_part || !admits_(loose, slots_[other].at)) continue;
        seen_[other] = true;
        if (!augment(slots_[other].loose, slot)) continue;
        slots_[other].loose = loose;
        return true;
    }
    return false;
}

/// Visits the sets that have the scene parts of the earlier slots: first those with this slot's part, and
/// then those without it. Any such set serves to go on from, so nothing has to be undone.
bool LooseParts::vary_from(std::size_t slot, const std::function<bool()>& visit) {
    if (slot == slots_.size()) {
        for (const auto& [at, loose] : slots_) images_[loose] = at;
        return visit();
    }
    std::vector<std::uint32_t> barred;
    while (true) {
        if (!vary_from(slot + 1, visit) || effort_.is_spent()) return false;
        const std::uint32_t at = std::exchange(slots_[slot].at, no_part);
        if (!find_place(slots_[slot].loose, slot)) {
            slots_[slot].at = at;
            break;
        }
        barred.push_back(at);
    }
    free_.append_range(barred);
    return true;
}

}  // namespace claret::find
