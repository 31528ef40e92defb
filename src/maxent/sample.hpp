#pragma once

#include <map>
#include <random>

#include "maxent/model.hpp"

namespace claret::maxent {

/// A Metropolis chain over bit vectors.
struct Chain {
    std::mt19937_64 generator;
    std::vector<std::uint8_t> state;
};

/// States of a chain, with equal weights. Only their tallies are kept.
class Sample final : public Distribution {
public:
    Sample(Chain& chain, std::span<const double> parameters, std::int64_t size);

    double expectation(std::size_t feature) const override;
    std::vector<Share> shares(std::size_t feature) const override;
    double shortfall() const override { return shortfall_ / size_; }
    bool is_sample() const override { return true; }

private:
    /// For each number of set bits, how often each feature was set.
    std::map<std::size_t, std::vector<std::uint64_t>> tallies_;
    double size_;
    double shortfall_ = 0;
};

}  // namespace claret::maxent
