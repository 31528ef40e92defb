#pragma once

#include <cmath>

#include "mapping/likeness.hpp"

namespace claret {

/// What speaks for a pair apart from its position, roughly as log odds against leaving both parts free.
class PairMerit {
public:
    PairMerit(const Likeness& likeness, const Outline& learned, const Outline& unknown)
        : likeness_(likeness) {
        const float choice = std::log(float(std::max(learned.size(), unknown.size())));
        const float links_per_part = std::min(float(learned.link_count()) / float(2 * learned.size()),
                                              float(unknown.link_count()) / float(2 * unknown.size()));
        prior_ = 2 - choice;  // most parts have a partner, but which?
        // All links of a part together settle which part it is, however many there are.
        per_link_ = (choice + 1) / std::max(1.0F, links_per_part);
    }

    float of_parts(std::uint32_t learned, std::uint32_t unknown) const {
        return prior_ + likeness_.votes(learned, unknown) -
               (likeness_.same_label(learned, unknown) ? 0.0F : 3.0F);
    }
    float of_links(const Pairing::Links& links) const { return per_link_ * (links.kept - links.broken / 5); }
    float of_all(const Pairing& pairing) const {
        float sum = of_links(pairing.all_links());
        pairing.for_each(
            [&](std::uint32_t learned, std::uint32_t unknown) { sum += of_parts(learned, unknown); });
        return sum;
    }

private:
    const Likeness& likeness_;
    float prior_, per_link_;
};

}  // namespace claret
