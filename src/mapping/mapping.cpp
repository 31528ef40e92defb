#include "mapping/mapping.hpp"

#include "mapping/alignment.hpp"
#include "mapping/isomorphism.hpp"

namespace claret {
namespace {

constexpr std::size_t most_growths = 6;
/// The parts and links that all growths of one mapping may cover together. The first is always made.
constexpr std::size_t growth_budget = 200'000;

/// Drops the pairs that growth has added for want of better ones.
void drop_unsupported(const Likeness& likeness, Pairing& pairing) {
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        const auto [kept, broken] = pairing.links_at(learned, unknown);
        const bool is_isolated =
            pairing.learned().links_of(learned).empty() || pairing.unknown().links_of(unknown).empty();
        const bool is_supported = likeness.same_label(learned, unknown)
                                      ? (kept > 0 && broken <= 3 * kept) || is_isolated
                                      : kept > 1 && broken <= kept;
        if (!is_supported) pairing.remove(learned);
    });
}

class Mapper {
public:
    const Pairing& map(const MappedPattern& learned, const MappedPattern& unknown, const PairMatcher& matcher,
                       const Space& space) {
        related_.reset(learned.outline, unknown.outline);
        is_aligned_ = false;
        if (find_isomorphism(&Marks::identity, related_)) return related_;

        likeness_.count_votes(learned, unknown, matcher);
        const PairMerit merit(likeness_, learned.outline, unknown.outline);
        const bool has_positions =
            learned.outline.placement.radius > 0 && unknown.outline.placement.radius > 0;
        follow_relations(merit, has_positions ? 1 : most_growths);
        if (!has_positions) return related_;

        is_aligned_ = alignment_.improve(related_, seeds_, likeness_, merit, space);
        if (is_aligned_ && (alignment_.beyond_chance() > 0 || alignment_.best().is_flawless()))
            return alignment_.best();
        if (!related_.is_flawless()) {
            likeness_.distrust_votes();
            follow_relations(merit, most_growths);
        }
        is_aligned_ = is_aligned_ && !relations_overrule(alignment_.best());
        return result();
    }

    /// Whether a pair of the last mapping is held by all its relations, or by its position and most of them.
    bool is_firm(std::uint32_t learned, std::uint32_t unknown) const {
        const auto [kept, broken] = result().links_at(learned, unknown);
        if (is_aligned_ && alignment_.is_pinned(learned)) return broken <= kept;
        return broken == 0 && (kept > 0 || !is_aligned_);
    }

private:
    const Pairing& result() const { return is_aligned_ ? alignment_.best() : related_; }

    /// Grows from several seeds, each one outside the best mapping so far.
    void follow_relations(const PairMerit& merit, std::size_t growths) {
        const Outline &learned = related_.learned(), &unknown = related_.unknown();
        const std::size_t size =
            learned.size() + learned.link_count() + unknown.size() + unknown.link_count();
        growths = std::clamp<std::size_t>(growth_budget / size, 1, growths);
        trial_.reset(learned, unknown);
        likeness_.list_seeds(trial_, seeds_);
        float best_merit = merit.of_all(related_);
        for (const Offer& seed : seeds_) {
            if (related_.unknown_of(seed.learned) == seed.unknown) continue;
            growth_.grow(likeness_, seed, trial_);
            if (trial_.is_flawless()) return std::swap(related_, trial_);
            drop_unsupported(likeness_, trial_);
            const float trial_merit = merit.of_all(trial_);
            if (related_.size() == 0 || trial_merit > best_merit) {
                best_merit = trial_merit;
                std::swap(related_, trial_);
            }
            if (--growths == 0) break;
        }
        find_isomorphism(&Marks::label, related_);
    }

    /// Positions that fit no better than chance give way to relations that hardly ever disagree.
    bool relations_overrule(const Pairing& aligned) const {
        const auto strength = [&](const Pairing& pairing) {
            float sum = pairing.all_links().kept;
            pairing.for_each(
                [&](auto row, auto column) { sum -= likeness_.same_label(row, column) ? 0 : 1; });
            return sum;
        };
        const auto [kept, broken] = related_.all_links();
        return 10 * broken <= kept && strength(related_) > strength(aligned);
    }

    Likeness likeness_;
    Growth growth_;
    Alignment alignment_;
    Pairing related_, trial_;  // by relations alone
    std::vector<Offer> seeds_;
    bool is_aligned_ = false;
};

}  // namespace

std::vector<PartPair> map_parts(const MappedPattern& learned, const MappedPattern& unknown,
                                const PairMatcher& matcher, const Schema& schema) {
    if (learned.outline.size() == 0 || unknown.outline.size() == 0) return {};
    thread_local Mapper mapper;
    const Pairing& pairing = mapper.map(learned, unknown, matcher, schema.space);
    std::vector<PartPair> pairs;
    pairs.reserve(pairing.size());
    pairing.for_each([&](std::uint32_t row, std::uint32_t column) {
        pairs.push_back({row, column, matcher.matching().maps(row, column) && mapper.is_firm(row, column)});
    });
    return pairs;
}

}  // namespace claret
