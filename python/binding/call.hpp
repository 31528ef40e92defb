#pragma once

#include <nanobind/nanobind.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <string_view>

#include "claret/progress.hpp"

// How a call crosses from Python into the library.
namespace claret::python {

namespace nb = nanobind;

/// Raises what Python's signal handlers raise, such as KeyboardInterrupt. For use without the GIL.
Progress interruptible();

/// Issues a ClaretWarning, with or without the GIL.
void warn(std::string_view message);

/// Runs `work` on up to `threads` threads, or on all cores for 0, while other Python threads go on.
template <class Work>
auto without_gil(int threads, const Work& work) {
    const nb::gil_scoped_release released;
    if (threads == 0) return work();
    return tbb::task_arena(std::min(threads, tbb::info::default_concurrency())).execute(work);
}

/// The same for a whole bound function, on all cores.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void bind_patterns(nb::module_& module);
void bind_model(nb::module_& module);
void bind_updates(nb::module_& module);
void bind_find(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_evaluation(nb::module_& module);
void bind_cases(nb::module_& module);
void bind_maxent(nb::module_& module);
void bind_net(nb::module_& module);

}  // namespace claret::python
