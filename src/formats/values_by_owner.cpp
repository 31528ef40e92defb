#include "formats/values_by_owner.hpp"

#include <algorithm>

namespace claret {

ValuesByOwner::ValuesByOwner(const std::vector<Attribute>& attributes) {
    for (std::uint32_t index = 0; index < attributes.size(); ++index) {
        for (const Attribute::Cell& cell : attributes[index].cells)
            entries_.push_back({cell.owner, index, &cell.value});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::owner);
}

std::span<const ValuesByOwner::Entry> ValuesByOwner::of(std::uint32_t owner) const {
    return {std::ranges::lower_bound(entries_, owner, {}, &Entry::owner),
            std::ranges::upper_bound(entries_, owner, {}, &Entry::owner)};
}

}  // namespace claret
