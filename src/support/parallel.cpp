#include "support/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>

namespace claret {

void parallel_each(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) return work(0);  // starting threads would cost more than one pattern does
    std::atomic<std::size_t> first_failed = count;
    std::exception_ptr failure;
    std::mutex failure_mutex;
    const auto guarded = [&](std::size_t index) {
        try {
            if (index < first_failed.load(std::memory_order_relaxed)) work(index);
        } catch (...) {
            const std::scoped_lock lock(failure_mutex);
            if (index < first_failed) {
                first_failed = index;
                failure = std::current_exception();
            }
        }
    };
    // Isolated, so that a waiting thread takes no outer task, which would reuse its thread-local buffers.
    if (count > 0) tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, guarded); });
    if (failure) std::rethrow_exception(failure);
}

void parallel_each(std::size_t count, const std::function<void(std::size_t)>& work, const Progress& progress,
                   std::string_view stage) {
    if (!progress || count == 1) return parallel_each(count, work);
    using Clock = std::chrono::steady_clock;
    std::size_t round = 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    for (std::size_t done = 0; done < count;) {
        const auto start = Clock::now();
        const std::size_t size = std::min(round, count - done);
        parallel_each(size, [&](std::size_t index) { work(done + index); });
        done += size;
        progress(stage, done, count);
        if (Clock::now() - start < std::chrono::milliseconds(50)) round *= 2;
    }
}

}  // namespace claret
