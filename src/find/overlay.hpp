#pragma once

#include <optional>

#include "find/scoring.hpp"
#include "spatial/motion.hpp"
#include "spatial/point_tree.hpp"

namespace claret::find {

/// How far the parts of an occurrence may lie from where the learned pattern has them.
struct ShapeTolerance {
    Space space;
    double largest_scale = 1;  ///< Its inverse is the smallest. Infinite if scale is ignored.
    double reach = 0;          ///< A part earns nothing this far off, as a share of the pattern's radius.
    double least_score = 0;

    double allowed(double scale) const { return std::clamp(scale, 1 / largest_scale, largest_scale); }
};

/// A learned pattern laid over a scene in one way.
struct Overlay {
    Candidate candidate;
    Motion motion;
};

/// Pairs the parts of a learned pattern with those of a scene, starting from a rough motion.
class OverlayFitter {
public:
    OverlayFitter(const Agreement& agreement, const PointTree& tree, const ShapeTolerance& tolerance);

    /// A quick test of whether enough parts have something within reach.
    bool is_promising(const Motion& motion);
    std::optional<Overlay> fit(Motion motion);

private:
    struct Option {
        std::uint32_t at;
        double credit;
    };

    double squared_reach(const Motion& motion) const;
    double gather_options(const Motion& motion);
    void assign();
    bool improve(std::uint32_t part);
    double earnings(std::uint32_t part) const;
    Option option_at(std::uint32_t part, std::uint32_t at) const;
    Motion refitted(const Motion& motion) const;
    double detour(std::uint32_t part, const Link& link, double squared_reach) const;
    std::vector<std::uint32_t> covered_parts() const;

    const Agreement& agreement_;
    const SearchGraph &learned_, &scene_;
    const PointTree& tree_;
    const ShapeTolerance& tolerance_;
    std::vector<std::vector<Option>> options_;
    Images images_;
    std::vector<double> credits_;
};

}  // namespace claret::find
