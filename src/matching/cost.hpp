#pragma once

#include <array>
#include <cstdint>

#include "partition/footprint.hpp"
#include "partition/partitions.hpp"

namespace claret {

/// Numbers of chains, by how often they were extended. Whole numbers add up the same in any order.
using ChainsByExtensions = std::array<std::uint64_t, max_chain_relations>;

inline ChainsByExtensions chains_by_extensions(std::span<const Count> counts, const Partitions& partitions) {
    ChainsByExtensions chains{};
    for (const Count& count : counts) chains[partitions.extensions(count.partition)] += count.chains;
    return chains;
}

/// The exponent of CLARET-2's p(U, L), with every partition counted.
struct Cost {
    double p0 = 1;
    /// Divides the cost by the mass of the pair, so that large patterns are judged like small ones.
    bool relative = false;
    /// Arcs per part, over the learned patterns.
    double valency = 1;
    /// A partition makes statements if its chains start at no more parts than this, 3 at most, and end at no
    /// more.
    std::uint32_t specific_parts = 1;

    /// v(l): about how many chains one relation becomes when it is extended l times.
    double branching(int extensions) const {
        double product = 1;
        for (int j = 0; j < extensions; ++j) product *= std::max(valency - j, 1.0);
        return product;
    }

    /// The sum of chains / v(l).
    double mass(const ChainsByExtensions& chains) const {
        double sum = 0;
        for (int l = 0; l < max_chain_relations; ++l)
            sum += static_cast<double>(chains[l]) * (1 / branching(l));
        return sum;
    }

    /// `pair_mass` is that of both patterns, and `shared_mass` that of min(c_i(U), c_i(L)) over the
    /// partitions that were not refused. The sum of |c_i(U) - c_i(L)| / v(l), with a refused partition's
    /// chains all missing, is then pair_mass - 2 shared_mass.
    double log_probability(double pair_mass, double shared_mass) const {
        const double missing = pair_mass - 2 * shared_mass;
        return -p0 * (relative ? missing / pair_mass : missing);
    }
};

inline double similarity(double pair_mass, double shared_mass) {
    return 2 * shared_mass / pair_mass;
}

}  // namespace claret
