#pragma once

#include "claret/progress.hpp"

namespace claret::cli {

/// Draws a bar on standard error, if that is a terminal, once the work has taken half a second.
Progress progress_bar();

/// Wipes the bar, so that other text starts on a clean line.
void clear_progress_bar();

}  // namespace claret::cli
