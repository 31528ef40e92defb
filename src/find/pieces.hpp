#pragma once

#include "find/search_graph.hpp"

namespace claret::find {

/// The connected pieces of a pattern. None fits inside a later one that differs from it, so in this order
/// each can take the first place where it fits in a copy of the pattern.
struct Pieces {
    explicit Pieces(const SearchGraph& graph);

    std::vector<std::vector<std::uint32_t>> parts;  ///< Of each piece, the best joined first.
    std::vector<std::uint32_t> piece_of;
};

}  // namespace claret::find
