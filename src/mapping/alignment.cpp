#include "mapping/alignment.hpp"

#include "mapping/assignment.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

/// Patterns with fewer parts than this say too little to bend a motion.
constexpr std::uint32_t fewest_for_detail = 8;
constexpr std::size_t most_guesses = 96;
constexpr std::size_t most_tried_guesses = 6;
constexpr int most_rounds = 8;
/// Relations often follow from positions, and then they say the same a second time.
constexpr float least_link_share = 0.15F;
constexpr float link_power = 4;
/// By how much, in log odds, a pinned pair's position beats chance, and beats the next nearest part.
constexpr float pinned_merit = 1;
constexpr float pinned_lead = 3;

/// The parts that lie furthest from the centre, furthest first.
std::array<std::uint32_t, 3> outermost(std::span<const Point> points) {
    std::array<std::pair<double, std::uint32_t>, 4> far{};
    for (std::uint32_t part = 0; part < points.size(); ++part) {
        far[3] = {dot(points[part], points[part]), part};
        for (int i = 3; i > 0 && far[i].first > far[i - 1].first; --i) std::swap(far[i], far[i - 1]);
    }
    return {far[0].second, far[1].second, far[2].second};
}

}  // namespace

bool Alignment::is_detailed() const {
    return best_.most_pairs() >= fewest_for_detail;
}

// Guesses lead through one to three likely pairs each, and those that bring most parts close come first.
void Alignment::list_guesses(std::span<const Offer> seeds) {
    const auto add = [&](bool also_centres) {
        const Motion motion = warp_.motion_through(anchors_, also_centres);
        guesses_.emplace_back(warp_.closeness(motion), motion);
    };
    guesses_.clear();
    const auto here = outermost(warp_.learned_points()), there = outermost(warp_.unknown_points());
    anchors_ = {{0, here[0], there[0]}, {0, here[1], there[1]}, {0, here[2], there[2]}};
    add(true);
    const std::size_t count = std::min<std::size_t>(best_.most_pairs() * 3 / 2, most_guesses);
    for (std::size_t i = 0; i < count && !seeds.empty(); ++i) {
        const std::size_t among = std::min(seeds.size(), 12 + i / 2), size = 1 + i % 3;
        anchors_.clear();
        for (std::size_t k = 0; k < size; ++k) anchors_.push_back(seeds[scramble(4 * i + k) % among]);
        add(size < 3 && i % 2 == 0);
    }
    std::ranges::sort(guesses_, std::greater{}, &std::pair<double, Motion>::first);
}

float Alignment::link_share() const {
    const auto [kept, broken] = trial_.all_links();
    return least_link_share + (1 - least_link_share) * std::pow(kept / (kept + broken + 1e-6F), link_power);
}

void Alignment::reassign() {
    const float share = link_share();
    offers_.clear();
    for (std::uint32_t learned = 0; learned < trial_.learned().size(); ++learned) {
        const auto offer = [&](std::uint32_t unknown) {
            float worth = merit_->of_parts(learned, unknown) + warp_.merit(learned, unknown);
            if (trial_.size() > 0) worth += share * merit_->of_links(trial_.links_at(learned, unknown));
            if (worth > 0) offers_.push_back({worth, learned, unknown});
        };
        std::uint32_t partner = trial_.unknown_of(learned);
        std::array<PointTree::Neighbour, 3> buffer{};
        for (const auto& neighbour : warp_.near(learned, buffer)) {
            offer(neighbour.part);
            if (neighbour.part == partner) partner = no_part;
        }
        if (partner != no_part) offer(partner);
    }
    std::swap(previous_, trial_);
    assign(offers_, trial_);
}

void Alignment::settle() {
    for (int round = 0; round < most_rounds; ++round) {
        reassign();
        if (trial_.same_pairs(best_)) break;
        if (trial_.same_pairs(previous_) && (round > 1 || !is_detailed())) break;
        warp_.fit(trial_, is_detailed());
    }
    add_strays();
    keep_if_best();
}

// Parts that have moved on their own, or have no position, are found by their relations.
void Alignment::add_strays() {
    if (trial_.size() == trial_.most_pairs()) return;
    previous_ = trial_;
    const float share = link_share();
    growth_.extend(*likeness_, trial_);
    trial_.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        if (previous_.unknown_of(learned) != no_part) return;
        const Pairing::Links links = trial_.links_at(learned, unknown);
        const float worth = merit_->of_parts(learned, unknown) + warp_.merit(learned, unknown) +
                            (links.broken == 0 ? 1 : share) * merit_->of_links(links);
        if (worth <= 0 && (links.broken > 0 || !likeness_->same_label(learned, unknown)))
            trial_.remove(learned);
    });
}

void Alignment::keep_if_best() {
    if (trial_.same_pairs(best_)) {
        ++repeats_;
        return;
    }
    const float of_positions = warp_.merit(trial_), merit = of_positions + merit_->of_all(trial_);
    if (merit <= best_merit_) return;
    best_ = trial_;
    best_merit_ = merit;
    repeats_ = 0;
    // Among n unrelated points, the nearest one fits about n times better than any.
    const float chance = std::log(float(best_.most_pairs()));
    beyond_chance_ = of_positions - chance * float(best_.size());
    pinned_.assign(best_.learned().size(), 0);
    best_.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        const float own = warp_.merit(learned, unknown);
        if (own < chance + pinned_merit) return;
        std::array<PointTree::Neighbour, 2> buffer{};
        pinned_[learned] = std::ranges::all_of(warp_.near(learned, buffer), [&](const auto& rival) {
            return rival.part == unknown || warp_.merit(learned, rival.part) + pinned_lead <= own;
        });
    });
}

void Alignment::try_pairs(const Pairing& pairs) {
    anchors_.clear();
    pairs.for_each([&](auto learned, auto unknown) { anchors_.push_back({0, learned, unknown}); });
    trial_ = pairs;
    warp_.guess(warp_.motion_through(anchors_, false));
    warp_.fit(trial_, is_detailed());
    if (is_detailed()) warp_.fit(trial_, true);
    settle();
}

void Alignment::try_guess(const Motion& motion) {
    trial_.clear();
    warp_.guess(motion);
    settle();
}

bool Alignment::improve(const Pairing& related, std::span<const Offer> seeds, const Likeness& likeness,
                        const PairMerit& merit, const Space& space) {
    if (!warp_.start(related.learned(), related.unknown(), space)) return false;
    likeness_ = &likeness;
    merit_ = &merit;
    for (Pairing* each : {&previous_, &best_}) each->reset(related.learned(), related.unknown());
    best_merit_ = merit.of_all(related);
    try_pairs(related);
    if (!space.invariance.rotation) try_guess({});

    const bool is_settled = best_.size() > 0 && repeats_ > 0 && 10 * best_.size() >= 9 * best_.most_pairs();
    if (!is_settled && (is_detailed() || space.invariance.rotation || space.invariance.mirror)) {
        list_guesses(seeds);
        const std::size_t tries =
            std::min<std::size_t>({guesses_.size(), most_tried_guesses, 2 + best_.most_pairs() / 6});
        for (std::size_t i = 0; i < tries && (repeats_ < 2 || best_.size() == 0); ++i)
            try_guess(guesses_[i].second);
    }
    return best_.size() > 0;
}

}  // namespace claret
