#include "partition/digest.hpp"

#include <numeric>

#include "partition/signatures.hpp"

namespace claret {

std::uint64_t digest_of(const Pattern& pattern, const Schema& schema) {
    constexpr std::size_t most_depths = 32;
    thread_local Chains chains;
    thread_local Signatures signatures;
    chains.measure(pattern, schema, 0);
    signatures.start(pattern.graph(), chains, schema, Signatures::everything);
    for (std::size_t depth = 0; depth < std::min(most_depths, pattern.part_count()); ++depth)
        signatures.deepen(pattern.graph());
    return std::accumulate(signatures.of_parts().begin(), signatures.of_parts().end(), std::uint64_t{0});
}

}  // namespace claret
