#include "mapping/warp.hpp"

#include <algorithm>
#include <numbers>

namespace claret {
namespace {

/// Misses follow Student's distribution with this many degrees of freedom.
constexpr double tail = 5;
/// How far each entry of a motion's matrix usually lies from an allowed motion's, squared.
constexpr double usual_distortion = 0.04;
/// The variance of a miss before any is seen, in squared spacings.
constexpr double first_variance = 0.1;
/// The merit of a part that has moved on its own, however far.
constexpr float stray_merit = -3;
/// The weight with which a part holds on to the affine motion, against at most 1 for each neighbour.
constexpr double stubbornness = 0.2;
/// The pairs in hand favour the motion that chose them, so a bend gets more trust than they would give it.
constexpr double added_trust = 0.3;
/// The shape of the misses is estimated as if this many more had been seen, alike in all directions.
constexpr double round_misses = 3;

bool scale_to_unit(const Placement& placement, std::vector<Point>& points) {
    if (!std::isnormal(placement.radius)) return false;
    points.clear();
    for (const Point& point : placement.points) points.push_back(point * (1 / placement.radius));
    return true;
}

}  // namespace

bool Warp::start(const Outline& learned, const Outline& unknown, const Space& space) {
    if (!scale_to_unit(learned.placement, from_) || !scale_to_unit(unknown.placement, to_)) return false;
    space_ = &space;
    unknown_tree_.build(to_);
    neighbours_.clear();
    // A fragment keeps the scale of the whole, but a much greater difference in size means other units.
    const double ratio = learned.placement.radius / unknown.placement.radius;
    const double most_ratio = std::sqrt(double(learned.size()) / double(unknown.size()));
    usual_scale_ = std::clamp(ratio, std::min(most_ratio, 1.0) / 1.2, std::max(most_ratio, 1.0) * 1.2);
    const double count =
        std::max<double>(unknown_tree_.size(), learned.size() / (usual_scale_ * usual_scale_));
    squared_spacing_ = space.dimensions == 2 ? 2 * std::numbers::pi / count : std::pow(9 / count, 2.0 / 3);
    return true;
}

Motion Warp::motion_through(std::span<const Offer> anchors, bool also_centres) const {
    MotionFit fit;
    if (also_centres) fit.add({}, {});
    for (const Offer& anchor : anchors) {
        if (!std::isnan(from_[anchor.learned].x + to_[anchor.unknown].x))
            fit.add(from_[anchor.learned], to_[anchor.unknown]);
    }
    return fit.affine(*space_, usual_scale_, first_variance / 3 * squared_spacing_ / usual_distortion);
}

double Warp::closeness(const Motion& motion) const {
    constexpr std::size_t most_samples = 32;
    const double squared_reach = 3 * first_variance * squared_spacing_;
    double sum = 0;
    for (std::size_t part = 0; part < from_.size(); part += 1 + (from_.size() - 1) / most_samples) {
        if (std::isnan(from_[part].x)) continue;
        std::array<PointTree::Neighbour, 1> buffer{};
        for (const auto& nearest : unknown_tree_.find(motion(from_[part]), squared_reach, buffer))
            sum += 1 - std::sqrt(nearest.squared_distance / squared_reach);
    }
    return sum;
}

void Warp::set_variance(double variance) {
    variance_ = std::max(variance, 1e-4 * squared_spacing_);
    // The volumes of a disc and of a ball whose points lie at a root mean square of 1 from the centre.
    const double log_room = space_->dimensions == 2 ? 1.84 : 2.2;
    peak_merit_ = float(log_room - space_->dimensions / 2.0 * std::log(2 * std::numbers::pi * variance_));
}

void Warp::move(const Motion& motion) {
    predicted_.resize(from_.size());
    std::ranges::transform(from_, predicted_.begin(), motion);
    distortion_ = motion.distortion;
}

void Warp::guess(const Motion& motion) {
    move(motion);
    slip_ = {};
    across_weight_ = 1;
    set_variance(first_variance * squared_spacing_);
}

void Warp::find_neighbours() {
    learned_tree_.build(from_);
    neighbours_.assign(from_.size() * neighbours_per_part, {});
    const double squared_range = squared_spacing_ / (usual_scale_ * usual_scale_);
    for (std::uint32_t part = 0; part < from_.size(); ++part) {
        if (std::isnan(from_[part].x)) continue;
        std::array<PointTree::Neighbour, neighbours_per_part + 1> buffer{};
        std::size_t count = 0;
        for (const auto& [squared, other] : learned_tree_.find(from_[part], 9 * squared_range, buffer)) {
            if (other == part || count == neighbours_per_part) continue;
            const double nearness = 1 / (1 + squared / squared_range);
            neighbours_[part * neighbours_per_part + count++] = {other, nearness * nearness};
        }
    }
}

// A part's own miss has no say in its prediction, so that a wrong pair cannot vouch for itself.
void Warp::bend(const Pairing& pairing) {
    if (neighbours_.empty()) find_neighbours();
    misses_.assign(from_.size(), {});
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        if (weights_[learned] > 0) misses_[learned] = to_[unknown] - predicted_[learned];
    });
    thread_local std::vector<Point> bends;
    bends.resize(from_.size());
    double explained = 0, size = 1e-12;
    for (std::uint32_t part = 0; part < from_.size(); ++part) {
        Point sum;
        double total = stubbornness;
        for (const auto [other, nearness] :
             std::span(neighbours_).subspan(part * neighbours_per_part, neighbours_per_part)) {
            sum = sum + misses_[other] * (nearness * weights_[other]);
            total += nearness * weights_[other];
        }
        bends[part] = sum * (1 / total);
        explained += weights_[part] * dot(bends[part], misses_[part]);
        size += weights_[part] * dot(bends[part], bends[part]);
    }
    // Under mere noise, neighbours' misses say nothing, and earn little trust.
    const double trust = std::clamp(explained / size + added_trust, 0.0, 1.5);
    for (std::uint32_t part = 0; part < from_.size(); ++part)
        predicted_[part] = predicted_[part] + bends[part] * trust;
}

// Misses often run along one line, as when a solid is seen from a new angle.
void Warp::find_slip(const Pairing& pairing) {
    const double dimensions = space_->dimensions;
    Axes spread{};
    double count = 0;
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        if (weights_[learned] == 0) return;
        const Point miss = to_[unknown] - predicted_[learned];
        for (int axis = 0; axis < 3; ++axis)
            spread[axis] = spread[axis] + miss * (weights_[learned] * miss[axis]);
        count += weights_[learned];
    });
    const double total = spread[0].x + spread[1].y + spread[2].z;
    slip_ = {};
    across_weight_ = 1;
    if (!(total > 1e-12)) return;
    const auto [direction, along] = principal_axis(spread);
    const double prior = round_misses * total / (dimensions * count);
    const double ratio = std::max((along + prior) / ((total - along) / (dimensions - 1) + prior), 1.0);
    across_weight_ = std::pow(ratio, 1 / dimensions);
    slip_ = direction * std::sqrt(across_weight_ * (1 - 1 / ratio));
}

void Warp::fit(const Pairing& pairing, bool locally) {
    const double dimensions = space_->dimensions;
    MotionFit fit;
    weights_.assign(from_.size(), 0);
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        const double squared = squared_miss(learned, unknown);
        if (std::isnan(squared)) return;
        weights_[learned] = (tail + dimensions) / (tail + squared / variance_);
        fit.add(from_[learned], to_[unknown], weights_[learned]);
    });
    move(fit.affine(*space_, usual_scale_, variance_ / usual_distortion));
    if (locally) {
        bend(pairing);
        find_slip(pairing);
    }

    // The first guess keeps a little say, and the motion has used up some of the pairs' own.
    double sum = dimensions * first_variance * squared_spacing_ / 10, count = -1;
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) {
        if (weights_[learned] == 0) return;
        sum += weights_[learned] * squared_miss(learned, unknown);
        count += weights_[learned];
    });
    set_variance(sum / (dimensions * std::max(count, 1.0)));
}

float Warp::merit(std::uint32_t learned, std::uint32_t unknown) const {
    const auto squared = static_cast<float>(squared_miss(learned, unknown) / (tail * variance_));
    if (std::isnan(squared)) return 0;
    return std::max(peak_merit_ - float(tail + space_->dimensions) / 2 * std::log(1 + squared), stray_merit);
}

float Warp::merit(const Pairing& pairing) const {
    auto sum = static_cast<float>(-4 * std::log(1 + distortion_ / (8 * usual_distortion)));
    pairing.for_each([&](std::uint32_t learned, std::uint32_t unknown) { sum += merit(learned, unknown); });
    return sum;
}

std::span<PointTree::Neighbour> Warp::near(std::uint32_t learned,
                                           std::span<PointTree::Neighbour> buffer) const {
    if (std::isnan(predicted_[learned].x)) return {};
    return unknown_tree_.find(predicted_[learned], 30 * variance_ / (across_weight_ - dot(slip_, slip_)),
                              buffer);
}

}  // namespace claret
