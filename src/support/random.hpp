#pragma once

#include <algorithm>
#include <boost/random/taus88.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cstdint>
#include <numeric>
#include <vector>

namespace claret {

/// Scrambles 64 bits, with the constants of SplitMix64. Models store its results, so it must never change.
constexpr std::uint64_t scramble(std::uint64_t bits) {
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/// Boost's distributions, unlike the standard library's, draw the same values everywhere.
class Random {
public:
    Random(std::uint64_t seed, std::uint64_t stream)
        : engine_(static_cast<std::uint32_t>(scramble(scramble(seed) + stream))) {}

    std::size_t below(std::size_t count) {
        return boost::random::uniform_int_distribution<std::uint32_t>(0, count - 1)(engine_);
    }
    double fraction() { return boost::random::uniform_01<double>()(engine_); }

    /// The numbers below `count` in a random order.
    std::vector<std::uint32_t> permutation(std::size_t count) {
        std::vector<std::uint32_t> order(count);
        std::ranges::iota(order, 0);
        for (std::size_t left = count; left > 1; --left) std::swap(order[left - 1], order[below(left)]);
        return order;
    }

private:
    boost::random::taus88 engine_;
};

}  // namespace claret
