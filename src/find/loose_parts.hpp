#pragma once

#include <functional>

#include "find/effort.hpp"
#include "find/search_graph.hpp"

namespace claret::find {

/// Lists the sets of scene parts that learned parts without neighbours can take, each set once. Trying their
/// orders would take for ever, so this keeps one bipartite matching and swaps one scene part at a time.
class LooseParts {
public:
    /// Whether one of the loose parts may lie at a part of the scene. It spends the effort.
    using Admits = std::function<bool(std::size_t loose, std::uint32_t at)>;

    /// `images` has an entry for each loose part, and is filled in.
    LooseParts(std::span<std::uint32_t> images, std::vector<std::uint32_t> free, Admits admits,
               Effort& effort);

    /// Calls `visit` for each set, until it returns false or the effort is spent.
    void for_each_set(const std::function<bool()>& visit);

private:
    bool find_place(std::size_t loose, std::size_t slot);
    bool augment(std::size_t loose, std::size_t slot);
    bool vary_from(std::size_t slot, const std::function<bool()>& visit);

    std::span<std::uint32_t> images_;
    std::vector<std::uint32_t> free_;
    Admits admits_;
    Effort& effort_;
    /// Each slot is a scene part of the current set, and the loose part that lies there.
    struct Slot {
        std::uint32_t at = no_part;
        std::size_t loose = 0;
    };
    std::vector<Slot> slots_;
    std::vector<bool> seen_;
};

}  // namespace claret::find
