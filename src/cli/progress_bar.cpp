#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace claret::cli {
namespace {

bool bar_is_showing = false;

}  // namespace

Progress progress_bar() {
    using Clock = std::chrono::steady_clock;
    using std::chrono::milliseconds;
    if (isatty(STDERR_FILENO) == 0) return {};
    return [due = Clock::now() + milliseconds(500)](std::string_view stage, std::size_t done,
                                                    std::size_t total) mutable {
        if (Clock::now() < due) return;
        due = Clock::now() + milliseconds(100);
        bar_is_showing = true;
        constexpr std::size_t width = 30;
        if (total == 0) {
            fmt::print(stderr, "\r\x1b[K{} {}", stage, done);
        } else {
            const std::string filled(std::min(width, width * done / total), '#');
            fmt::print(stderr, "\r\x1b[K{} [{:<{}}] {}/{}", stage, filled, width, done, total);
        }
    };
}

void clear_progress_bar() {
    if (std::exchange(bar_is_showing, false)) fmt::print(stderr, "\r\x1b[K");
}

}  // namespace claret::cli
