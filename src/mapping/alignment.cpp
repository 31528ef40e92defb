#include "mapping/alignment.hpp"

#include "mapping/assignment.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

/// Patterns with fewer parts than this say too little to bend a motion.
constexpr std::uint32_t fewest_for_detail = 8;
constexpr std::size_t most_guesses = 96;
constexpr std::size_t most_tried_guesses = 6, most_tried_pairs = 10'000;
constexpr int most_rounds = 8;
/// Relations often follow from positions, and then they say the same a second time.
constexpr float least_link_share = 0.15F;
constexpr float link_power = 4;
/// By how much, in log odds, a pinned pair's position beats chance, and beats the next nearest part.
constexpr float pinned_merit = 1;
constexpr float pinned_lead = 3;

/// Up to `count` parts that lie furthest from the centre, furthest first.
std::vector<std::uint32_t> outermost(std::span<const Point> points, std::size_t count) {
    std::vector<std::uint32_t> parts;
    for (std::uint32_t part = 0; part < points.size(); ++part) {
        if (!std::isnan(points[part].x)) parts.push_back(part);
    }
    count = std::min(count, parts.size());
    std::ranges::partial_sort(parts, parts.begin() + std::ptrdiff_t(count), {}, [&](std::uint32_t part) {
        return std::pair(-dot(points[part], points[part]), part);
    });
    parts.resize(count);
    return parts;
}

using Triangle = std::array<std::uint32_t, 3>;

/// The three parts among `candidates` whose distances, from each other and from the centre, are most like
/// those of `corners`. No turn or flip changes these.
Triangle likest_triangle(const std::array<Point, 3>& corners, std::span<const Point> points,
                         std::span<const std::uint32_t> candidates) {
    const auto squared = [](double gap) { return gap * gap; };
    Triangle best{}, trial{};
    double least_error = HUGE_VAL;
    const auto place = [&](this const auto& self, std::size_t corner, double error) -> void {
        if (error >= least_error) return;
        if (corner == 3) {
            least_error = error;
            best = trial;
            return;
        }
        for (const std::uint32_t part : candidates) {
            if (std::count(trial.begin(), trial.begin() + corner, part) > 0) continue;
            trial[corner] = part;
            double added = squared(length(corners[corner]) - length(points[part]));
            for (std::size_t other = 0; other < corner; ++other)
                added += squared(length(corners[corner] - corners[other]) -
                                 length(points[part] - points[trial[other]]));
            self(corner + 1, error + added);
        }
    };
    place(0, 0);
    return best;
}

}  // namespace

bool Alignment::is_detailed() const {
    return best_.most_pairs() >= fewest_for_detail;
}

// Guesses lead through one to three likely pairs each, and those that bring most parts close come first.
void Alignment::list_guesses(std::span<const Offer> seeds, bool may_turn) {
    const auto add = [&](bool also_centres) {
        const Motion motion = warp_.motion_through(anchors_, also_centres);
        guesses_.emplace_back(warp_.closeness(motion), motion);
    };
    guesses_.clear();
    const std::span<const Point> from = warp_.learned_points(), to = warp_.unknown_points();
    const std::vector<std::uint32_t> here = outermost(from, may_turn ? 4 : 3), there = outermost(to, 6);
    // Of four corners each is left out once, in case the unknown pattern lacks it.
    const std::size_t triangles = std::min(here.size(), there.size()) < 3 ? 0 : here.size() == 3 ? 1 : 4;
    for (std::size_t first = 0; first < triangles; ++first) {
        const Triangle own{here[first], here[(first + 1) % here.size()], here[(first + 2) % here.size()]};
        const Triangle other = likest_triangle({from[own[0]], from[own[1]], from[own[2]]}, to, there);
        anchors_ = {{0, own[0], other[0]}, {0, own[1], other[1]}, {0, own[2], other[2]}};
        add(true);
    }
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

// A separate piece may be drawn anywhere, and a part that has moved may land where another belongs. Relations
// overrule positions there only if they make the whole mapping flawless.
void Alignment::perfect_by_relations() {
    if (best_.size() == 0) return;
    const auto [kept, broken] = best_.all_links();
    if (10 * broken > kept || (broken == 0 && best_.size() + 2 > best_.most_pairs())) return;
    trial_ = best_;
    best_.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        if (!best_.is_flawless_at(learned, unknown)) trial_.remove(learned);
    });
    growth_.complete(*likeness_, trial_);
    if (!trial_.is_flawless() || trial_.all_links().kept <= kept) return;
    trial_.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        if (best_.unknown_of(learned) == unknown) return;
        pinned_[learned] = 0;
        if (trial_.mapped_neighbours(learned, unknown) == 0) trial_.remove(learned);
    });
    best_ = trial_;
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
        list_guesses(seeds, space.invariance.rotation);
        const std::size_t tries =
            std::min<std::size_t>({guesses_.size(), most_tried_guesses, 2 + best_.most_pairs() / 6,
                                   1 + most_tried_pairs / best_.most_pairs()});
        for (std::size_t i = 0; i < tries && (repeats_ < 2 || best_.size() == 0); ++i)
            try_guess(guesses_[i].second);
    }
    perfect_by_relations();
    return best_.size() > 0;
}

}  // namespace claret
