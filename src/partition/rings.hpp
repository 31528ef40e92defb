#pragma once

#include <cstdint>
#include <vector>

#include "partition/arcs.hpp"

namespace claret {

/// Finds the smallest ring through each arc, in time proportional to the number of arcs.
class RingFinder {
public:
    static constexpr std::uint8_t no_ring = 9;

    /// For each arc, the number of parts in that ring: 1 for a loop, 3 to 8, or no_ring.
    /// The search gives up where the neighbourhood is crowded, as around a hub.
    const std::vector<std::uint8_t>& sizes(const Graph& graph);
    const std::vector<std::uint8_t>& last_sizes() const { return sizes_; }

private:
    std::uint8_t smallest_ring(const Graph& graph, std::uint32_t source, std::uint32_t arc);

    std::vector<std::uint8_t> sizes_;
    std::vector<std::uint32_t> seen_by_, queue_;
};

}  // namespace claret
