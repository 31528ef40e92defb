#include "find/by_structure.hpp"

#include <map>

#include "find/grower.hpp"

namespace claret::find {
namespace {

constexpr int most_faults = 2;
constexpr std::size_t most_roots = most_faults + 1;
/// The search recurses once for each part.
constexpr std::uint32_t largest_grown_pattern = 2'000;

/// The parts with the fewest look-alikes in the scene, then the best joined. No bearable faults hit them all.
std::vector<std::uint32_t> roots_of(const Agreement& agreement) {
    constexpr std::uint32_t most_sampled = 200;
    const SearchGraph& learned = agreement.learned;
    std::vector<std::tuple<double, std::ptrdiff_t, std::uint32_t>> ranked;
    for (std::uint32_t part = 0; part < learned.size(); ++part) {
        double alike = 0;
        for (std::uint32_t at = 0; at < agreement.scene.size();
             at += 1 + agreement.scene.size() / most_sampled)
            alike += agreement.of_parts(part, at);
        ranked.emplace_back(alike, -std::ssize(learned.links(part)), part);
    }
    std::ranges::sort(ranked);
    std::vector<std::uint32_t> roots(std::min(ranked.size(), most_roots));
    for (std::size_t i = 0; i < roots.size(); ++i) roots[i] = std::get<2>(ranked[i]);
    return roots;
}

/// Grows the pattern from each start: a root at a part of the scene.
class Starts {
public:
    explicit Starts(const Agreement& agreement)
        : agreement_(agreement), roots_(roots_of(agreement)), grower_(agreement) {}

    /// Tries those that have no occurrence yet. False if the effort did not suffice.
    bool try_open_ones(Leeway leeway, std::int64_t effort) {
        // A few hopeless starts must leave effort for the others.
        constexpr int share_of_one_start = 8;
        const std::int64_t effort_to_keep = agreement_.effort.left() - effort;
        bool is_complete = true;
        for (std::size_t rank = 0; rank < roots_.size(); ++rank) {
            for (std::uint32_t at = 0; at < agreement_.scene.size() && !fills_scene_; ++at) {
                const std::int64_t left = agreement_.effort.left() - effort_to_keep;
                if (left <= 0) return false;
                if (settled_.contains({rank, at})) continue;
                std::optional<Candidate> best =
                    grower_.best_from(roots_[rank], at, leeway, left / share_of_one_start);
                is_complete &= !grower_.was_cut_short();
                if (best) settle(rank, at, std::move(*best));
            }
        }
        return is_complete || fills_scene_;
    }

    std::vector<Candidate> candidates() && {
        std::vector<Candidate> list;
        for (auto& [start, candidate] : settled_) {
            if (candidate) list.push_back(std::move(*candidate));
        }
        return list;
    }

private:
    void settle(std::size_t rank, std::uint32_t at, Candidate best) {
        if (best.place.score == 1) {
            for (std::size_t other = 0; other < roots_.size(); ++other)
                settled_.try_emplace({other, best.place.images[roots_[other]]});
            fills_scene_ = agreement_.learned.size() == agreement_.scene.size();
        }
        settled_[{rank, at}] = std::move(best);
    }

    const Agreement& agreement_;
    const std::vector<std::uint32_t> roots_;
    Grower grower_;
    /// Empty for a start that a perfect occurrence from another start includes.
    std::map<std::pair<std::size_t, std::uint32_t>, std::optional<Candidate>> settled_;
    bool fills_scene_ = false;
};

}  // namespace

Candidates grown_in_scene(const Agreement& agreement) {
    const std::uint32_t size = agreement.learned.size();
    if (size == 0 || agreement.scene.size() < size / 2) return {};
    if (size > largest_grown_pattern) return {.list{}, .truncated = true};
    Starts starts(agreement);
    // Perfect copies are the cheapest to find and the worst to miss, and each further fault costs far more.
    starts.try_open_ones({.faults = 0, .loss = 1e-9}, agreement.effort.left() / 2);
    const double bearable_loss = (1 - least_structural_score) * agreement.full_credit();
    bool truncated = false;
    for (int faults = 0; faults <= most_faults; ++faults) {
        const std::int64_t effort = agreement.effort.left() / (faults < most_faults ? 2 : 1);
        truncated |= !starts.try_open_ones({faults, bearable_loss}, effort);
    }
    return {std::move(starts).candidates(), truncated};
}

}  // namespace claret::find
