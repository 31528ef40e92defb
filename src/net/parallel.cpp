#include "net/parallel.hpp"

#include <tbb/parallel_for.h>

#include <exception>
#include <vector>

namespace claret::net {

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, bool in_parallel) {
    if (!in_parallel || count < 2) {
        for (std::size_t i = 0; i < count; ++i) work(i);
        return;
    }
    std::vector<std::exception_ptr> failures(count);
    const auto guarded_work = [&](std::size_t i) {
        try {
            work(i);
        } catch (...) {
            failures[i] = std::current_exception();
        }
    };
    tbb::task_group_context own_context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, guarded_work, tbb::simple_partitioner(), own_context);
    for (const auto& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace claret::net
