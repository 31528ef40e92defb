#pragma once

#include <cstddef>
#include <functional>

namespace claret::net {

/// Calls `work` for each index below `count`, on several threads if `in_parallel`. A failure elsewhere never
/// cuts it short, and of its own failures it throws the one with the lowest index, whatever the timing.
/// Unlike parallel_each, it lets a waiting thread help with other loops: trees nest them deeply and unevenly.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, bool in_parallel = true);

}  // namespace claret::net
