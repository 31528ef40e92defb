#include "mapping/likeness.hpp"

namespace claret {
namespace {

constexpr std::size_t voters_per_part = 12;
constexpr std::uint32_t most_voting_chains = 4;

}  // namespace

void pair_by_keys(std::vector<KeyedPart>& learned, std::vector<KeyedPart>& unknown,
                  std::vector<Offer>& offers) {
    std::ranges::sort(learned);
    std::ranges::sort(unknown);
    for (unsigned ignored_bits = 0; ignored_bits < 64; ignored_bits += 8) {
        auto one = learned.begin(), other = unknown.begin(), ones_left = one, others_left = other;
        while (one != learned.end() && other != unknown.end()) {
            const std::uint64_t here = one->first >> ignored_bits, there = other->first >> ignored_bits;
            if (here == there) {
                offers.push_back({0, (one++)->second, (other++)->second});
            } else if (here < there) {
                *ones_left++ = *one++;
            } else {
                *others_left++ = *other++;
            }
        }
        learned.erase(ones_left, one);
        unknown.erase(others_left, other);
    }
}

void Likeness::vote(const Footprint& learned, PartSet rows, const Footprint& unknown, PartSet columns) {
    Footprint::Buffer row_buffer, column_buffer;
    const auto row_parts = learned.parts_of(rows, row_buffer);
    const auto column_parts = unknown.parts_of(columns, column_buffer);
    const float share = 1 / static_cast<float>(row_parts.size() * column_parts.size());
    for (const std::uint32_t row : row_parts) {
        for (const std::uint32_t column : column_parts) {
            const float sum = votes_(row, column) += share;
            most_of_unknown_[column] = std::max(most_of_unknown_[column], sum);
            favourites_[row] = sum > most_of_learned_[row] ? column : favourites_[row];
            most_of_learned_[row] = std::max(most_of_learned_[row], sum);
        }
    }
}

void Likeness::count_votes(const MappedPattern& learned, const MappedPattern& unknown,
                           const PairMatcher& matcher) {
    constexpr float next_to_nothing = 1e-3F;
    vote_share_ = 0.5F;
    learned_ = &learned.outline;
    unknown_ = &unknown.outline;
    votes_.reset(learned_->size(), unknown_->size());
    most_of_learned_.assign(learned_->size(), next_to_nothing);
    most_of_unknown_.assign(unknown_->size(), next_to_nothing);
    favourites_.assign(learned_->size(), no_part);

    // A large forest says the same many times over, so an even sample of it is enough.
    const auto shared = matcher.shared_partitions();
    const std::size_t step = 1 + shared.size() / (voters_per_part * (learned_->size() + unknown_->size()));
    for (std::size_t i = 0; i < shared.size(); i += step) {
        const Ends& here = learned.footprint.ends[shared[i].learned];
        const Ends& there = unknown.footprint.ends[shared[i].unknown];
        if (here.sources == 0 || there.sources == 0) continue;
        if (learned.footprint.counts[shared[i].learned].chains > most_voting_chains) continue;
        vote(learned.footprint, here.sources, unknown.footprint, there.sources);
        if (here.targets != here.sources || there.targets != there.sources)
            vote(learned.footprint, here.targets, unknown.footprint, there.targets);
    }
}

void Likeness::list_seeds(const Pairing& pairing, std::vector<Offer>& seeds) const {
    thread_local std::vector<KeyedPart> free_learned, free_unknown;
    free_learned.clear();
    free_unknown.clear();
    seeds.clear();
    for (std::uint32_t part = 0; part < learned_->size(); ++part) {
        if (pairing.unknown_of(part) != no_part) continue;
        free_learned.emplace_back(learned_->keys[part], part);
        if (favourites_[part] != no_part && pairing.are_free(part, favourites_[part]))
            seeds.push_back({0, part, favourites_[part]});
    }
    for (std::uint32_t part = 0; part < unknown_->size(); ++part) {
        if (pairing.learned_of(part) == no_part) free_unknown.emplace_back(unknown_->keys[part], part);
    }
    pair_by_keys(free_learned, free_unknown, seeds);
    std::erase_if(seeds, [&](const Offer& seed) { return !same_label(seed.learned, seed.unknown); });
    for (Offer& seed : seeds) seed.worth = overall(seed.learned, seed.unknown);
    std::sort(seeds.rbegin(), seeds.rend());
    const auto is_same = [](const Offer& one, const Offer& other) { return !(other < one); };
    seeds.erase(std::unique(seeds.begin(), seeds.end(), is_same), seeds.end());
}

}  // namespace claret
