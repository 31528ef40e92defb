#include "find/overlay.hpp"

namespace claret::find {
namespace {

constexpr std::size_t most_options = 6, most_neighbours = 12, effort_per_look = 50;

double squared_gap_to_segment(const Point& point, const Point& from, const Point& to) {
    const Point along = to - from;
    const double squared_length = dot(along, along);
    const double share =
        squared_length > 0 ? std::clamp(dot(point - from, along) / squared_length, 0.0, 1.0) : 0;
    const Point gap = point - from - along * share;
    return dot(gap, gap);
}

}  // namespace

OverlayFitter::OverlayFitter(const Agreement& agreement, const PointTree& tree,
                             const ShapeTolerance& tolerance)
    : agreement_(agreement),
      learned_(agreement.learned),
      scene_(agreement.scene),
      tree_(tree),
      tolerance_(tolerance),
      options_(learned_.size()) {}

double OverlayFitter::squared_reach(const Motion& motion) const {
    const double reach = tolerance_.reach * learned_.radius() * motion.scale;
    return reach * reach;
}

bool OverlayFitter::is_promising(const Motion& motion) {
    const double reach = squared_reach(motion);
    double misses_left = (1 - tolerance_.least_score) * learned_.size();
    for (const Point& point : learned_.points()) {
        std::array<PointTree::Neighbour, 1> buffer{};
        agreement_.effort.spend(effort_per_look);
        if (tree_.find(motion(point), reach, buffer).empty() && --misses_left < 0) return false;
    }
    return true;
}

/// Returns the most that the parts could earn.
double OverlayFitter::gather_options(const Motion& motion) {
    const double reach = squared_reach(motion);
    double best_credit = 0;
    for (std::uint32_t part = 0; part < learned_.size(); ++part) {
        std::vector<Option>& options = options_[part];
        options.clear();
        std::array<PointTree::Neighbour, most_neighbours> buffer{};
        agreement_.effort.spend(effort_per_look);
        for (const auto [squared, at] : tree_.find(motion(learned_.points()[part]), reach, buffer)) {
            agreement_.effort.spend(effort_per_look);
            const Option option{at, (1 - squared / reach) * agreement_.of_parts(part, at)};
            options.insert(std::ranges::upper_bound(options, option.credit, std::greater(), &Option::credit),
                           option);
            if (options.size() > most_options) options.pop_back();
        }
        if (!options.empty()) best_credit += options.front().credit;
    }
    return best_credit;
}

double OverlayFitter::earnings(std::uint32_t part) const {
    if (part == no_part || images_[part] == no_part) return 0;
    agreement_.effort.spend(10 * learned_.links(part).size());
    double sum = credits_[part];
    for (const Link& link : learned_.links(part)) {
        if (images_[link.to] == no_part) continue;
        const Link* held = scene_.link(images_[part], images_[link.to]);
        if (held != nullptr)
            sum += agreement_.of_links(link, held) * (credits_[part] + credits_[link.to]) / 2;
    }
    return sum;
}

OverlayFitter::Option OverlayFitter::option_at(std::uint32_t part, std::uint32_t at) const {
    const auto found = std::ranges::find(options_[part], at, &Option::at);
    return found == options_[part].end() ? Option{no_part, 0} : *found;
}

/// Moves a part to a better option. If another part is there, that one takes the vacated place or none.
bool OverlayFitter::improve(std::uint32_t part) {
    const auto put = [&](std::uint32_t which, Option option) {
        if (which != no_part) std::tie(images_[which], credits_[which]) = std::pair(option.at, option.credit);
    };
    bool moved = false;
    for (const Option& option : options_[part]) {
        if (option.at == images_[part] || agreement_.effort.is_spent()) continue;
        agreement_.effort.spend(effort_per_look + learned_.size() / 2);
        const auto holder = std::ranges::find(images_, option.at);
        const std::uint32_t other = holder == images_.end() ? no_part : holder - images_.begin();
        const Option old{images_[part], credits_[part]},
            others{option.at, other == no_part ? 0 : credits_[other]};
        const double before = earnings(part) + earnings(other);
        put(part, option);
        if (other != no_part) put(other, option_at(other, old.at));
        if (earnings(part) + earnings(other) > before + 1e-9) {
            moved = true;
        } else {
            put(part, old);
            put(other, others);
        }
    }
    return moved;
}

void OverlayFitter::assign() {
    images_.assign(learned_.size(), no_part);
    credits_.assign(learned_.size(), 0);
    // The closest pairs go first, and then relations decide among parts that lie close together.
    std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> pairs;
    for (std::uint32_t part = 0; part < learned_.size(); ++part) {
        for (const Option& option : options_[part]) pairs.emplace_back(-option.credit, part, option.at);
    }
    std::ranges::sort(pairs);
    for (const auto& [negated, part, at] : pairs) {
        agreement_.effort.spend(effort_per_look + learned_.size() / 2);
        if (agreement_.effort.is_spent()) return;
        if (images_[part] != no_part || std::ranges::contains(images_, at)) continue;
        images_[part] = at;
        credits_[part] = -negated;
    }
    constexpr int most_rounds = 3;
    bool moved = true;
    for (int round = 0; round < most_rounds && moved; ++round) {
        moved = false;
        for (std::uint32_t part = 0; part < learned_.size(); ++part) moved |= improve(part);
    }
}

Motion OverlayFitter::refitted(const Motion& motion) const {
    MotionFit fit;
    for (std::uint32_t part = 0; part < learned_.size(); ++part) {
        if (images_[part] != no_part) fit.add(learned_.points()[part], scene_.points()[images_[part]]);
    }
    return fit.undistorted(tolerance_.space, motion, tolerance_.largest_scale);
}

/// A relation that a further part cuts in two, as where a wire joins it, is still mostly there.
double OverlayFitter::detour(std::uint32_t part, const Link& link, double squared_reach) const {
    constexpr double worth = 0.75;
    const std::uint32_t from = images_[part], to = images_[link.to];
    agreement_.effort.spend(10 * scene_.links(from).size());
    double best = 0;
    for (const Link& first : scene_.links(from)) {
        const Link* second = scene_.link(first.to, to);
        if (from == to || second == nullptr || std::ranges::contains(images_, first.to)) continue;
        const std::vector<Point>& points = scene_.points();
        const double closeness =
            1 - squared_gap_to_segment(points[first.to], points[from], points[to]) / squared_reach;
        best = std::max(best,
                        worth * closeness *
                            std::min(agreement_.of_links(link, &first), agreement_.of_links(link, second)));
    }
    return best;
}

std::vector<std::uint32_t> OverlayFitter::covered_parts() const {
    std::vector<std::uint32_t> covered;
    for (std::uint32_t part = 0; part < learned_.size(); ++part) {
        for (const Option& option : options_[part]) {
            if (!std::ranges::contains(images_, option.at)) covered.push_back(option.at);
        }
    }
    return covered;
}

std::optional<Overlay> OverlayFitter::fit(Motion motion) {
    constexpr int most_refits = 3;
    // A rough motion has yet to earn its full score.
    constexpr double allowance = 0.15;
    Images previous;
    for (int round = 0;; ++round) {
        const double needed = tolerance_.least_score - (round == 0 ? allowance : 0);
        if (gather_options(motion) < needed * learned_.size()) return std::nullopt;
        assign();
        if (agreement_.effort.is_spent()) return std::nullopt;
        if (images_ == previous || round == most_refits) break;
        previous = images_;
        motion = refitted(motion);
    }
    Candidate candidate = scored(agreement_, images_, credits_, [&](std::uint32_t part, const Link& link) {
        return detour(part, link, squared_reach(motion));
    });
    candidate.covered = covered_parts();
    return Overlay{std::move(candidate), motion};
}

}  // namespace claret::find
