#include "partition/digest.hpp"

#include <numeric>

#include "partition/signatures.hpp"
#include "support/random.hpp"

namespace claret {

std::uint64_t digest_of(const Pattern& pattern, const Schema& schema) {
    constexpr std::size_t most_depths = 32;
    thread_local Chains chains;
    thread_local Signatures signatures;
    chains.measure(pattern, schema, 0);
    signatures.start(pattern.graph(), chains, schema, Signatures::everything);
    for (std::size_t depth = 0; depth < std::min(most_depths, pattern.part_count()); ++depth)
        signatures.deepen(pattern.graph());
    const auto& of_parts = signatures.of_parts();
    std::uint64_t digest = std::accumulate(of_parts.begin(), of_parts.end(), std::uint64_t{0});
    // Signatures cannot tell one ring of six from two of three.
    const std::span<const std::uint8_t> rings = chains.ring_sizes();
    for (std::uint32_t arc = 0; arc < rings.size(); ++arc)
        digest += scramble(of_parts[arc_target(pattern.graph(), arc)] + rings[arc]);
    return digest;
}

}  // namespace claret
