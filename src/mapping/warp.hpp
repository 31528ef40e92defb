#pragma once

#include "mapping/pairing.hpp"
#include "spatial/motion.hpp"
#include "spatial/point_tree.hpp"

namespace claret {

/// Predicts where each learned part lies in the unknown pattern: by an affine motion, and by how that motion
/// misses the part's mapped neighbours. Each pattern's positions are in units of its radius.
class Warp {
public:
    /// False if a pattern has no positions, or only one.
    bool start(const Outline& learned, const Outline& unknown, const Space& space);

    /// The motion that best takes the anchors' learned parts to their unknown ones.
    Motion motion_through(std::span<const Offer> anchors, bool also_centres) const;
    /// How near the motion brings a sample of learned parts to unknown ones. More is better.
    double closeness(const Motion& motion) const;

    /// Takes a first guess, which is not trusted far.
    void guess(const Motion& motion);
    /// Fits the pairs. Those that the present prediction misses by far count little.
    void fit(const Pairing& pairing, bool locally);

    /// The log odds of the unknown part's position if it is the learned part, against lying anywhere.
    float merit(std::uint32_t learned, std::uint32_t unknown) const;
    /// The sum over all pairs, less the price of the motion's distortion.
    float merit(const Pairing& pairing) const;
    /// The unknown parts near the prediction, in the front of `buffer`.
    std::span<PointTree::Neighbour> near(std::uint32_t learned, std::span<PointTree::Neighbour> buffer) const;

    std::span<const Point> learned_points() const { return from_; }
    std::span<const Point> unknown_points() const { return to_; }

private:
    static constexpr std::size_t neighbours_per_part = 6;
    struct Neighbour {
        std::uint32_t part = 0;
        double weight = 0;
    };

    /// In a measure that gives misses the same spread in all directions.
    double squared_miss(std::uint32_t learned, std::uint32_t unknown) const {
        const Point miss = to_[unknown] - predicted_[learned];
        return across_weight_ * dot(miss, miss) - dot(miss, slip_) * dot(miss, slip_);
    }
    void find_slip(const Pairing& pairing);
    void set_variance(double variance);
    void move(const Motion& motion);
    void find_neighbours();
    void bend(const Pairing& pairing);

    const Space* space_ = nullptr;
    std::vector<Point> from_, to_, predicted_, misses_;
    std::vector<double> weights_;
    std::vector<Neighbour> neighbours_;
    PointTree learned_tree_, unknown_tree_;
    double usual_scale_ = 1, squared_spacing_ = 1;
    double variance_ = 1, distortion_ = 0;  // the variance is that of a miss along one axis
    Point slip_;  // the direction of the widest misses, the longer the more they are forgiven
    double across_weight_ = 1;
    float peak_merit_ = 0;
};

}  // namespace claret
