#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace claret {

/// Long work calls this often, on the calling thread. `total` is 0 when unknown. Throw to stop the work.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

inline void report(const Progress& progress, std::string_view stage, std::size_t done, std::size_t total) {
    if (progress) progress(stage, done, total);
}

}  // namespace claret
