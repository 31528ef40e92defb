#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "claret/progress.hpp"

namespace claret {

/// Calls `work(i)` for each i below `count`, on all threads. If some throw, the lowest i's exception is
/// passed on, so that a message never depends on the number of threads.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same in short rounds, with a report after each.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& work, const Progress& progress,
                   std::string_view stage);

}  // namespace claret
