#include "maxent/sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace claret::maxent {
namespace {

constexpr int dropped_sweeps = 100;

/// For a bit that is 0 and for one that is 1: a draw below this flips it.
using FlipBounds = std::array<std::uint64_t, 2>;

// A fair coin proposes the other value half the time, so one draw settles both proposal and acceptance.
std::uint64_t flip_bound(double change_in_score) {
    return static_cast<std::uint64_t>(std::ldexp(std::exp(std::min(change_in_score, 0.0)), 63));
}

/// Returns the number of set bits.
std::size_t sweep(Chain& chain, std::span<const FlipBounds> bounds) {
    std::size_t set = 0;
    for (std::size_t feature = 0; feature < bounds.size(); ++feature) {
        std::uint8_t& bit = chain.state[feature];
        bit ^= static_cast<std::uint8_t>(chain.generator() < bounds[feature][bit]);
        set += bit;
    }
    return set;
}

}  // namespace

Sample::Sample(Chain& chain, std::span<const double> parameters, std::int64_t size)
    : size_(static_cast<double>(size)) {
    std::vector<FlipBounds> bounds;
    for (const double parameter : parameters)
        bounds.push_back({flip_bound(parameter), flip_bound(-parameter)});
    for (int dropped = 0; dropped < dropped_sweeps; ++dropped) sweep(chain, bounds);
    for (std::int64_t kept = 0; kept < size; ++kept) {
        const std::size_t set = sweep(chain, bounds);
        auto& tally = tallies_.try_emplace(set, bounds.size()).first->second;
        std::ranges::transform(tally, chain.state, tally.begin(), std::plus{});
        shortfall_ += static_cast<double>(bounds.size() - set);
    }
}

double Sample::expectation(std::size_t feature) const {
    std::uint64_t count = 0;
    for (const auto& [set, tally] : tallies_) count += tally[feature];
    return static_cast<double>(count) / size_;
}

std::vector<Share> Sample::shares(std::size_t feature) const {
    std::vector<Share> shares;
    shares.reserve(tallies_.size());
    for (const auto& [set, tally] : tallies_) {
        shares.push_back({static_cast<double>(set), static_cast<double>(tally[feature]) / size_});
    }
    return shares;
}

}  // namespace claret::maxent
