#pragma once

#include <algorithm>
#include <vector>

#include "claret/pattern.hpp"
#include "support/parallel.hpp"

namespace claret {

/// Gives `make(0)` to `make(count - 1)` to the sink, in order. Each batch is made on all threads.
template <class Make>
void deliver_in_batches(std::size_t count, const PatternSink& sink, const Make& make) {
    constexpr std::size_t batch_size = 512;
    std::vector<Pattern> batch;
    for (std::size_t done = 0; done < count; done += batch.size()) {
        batch.resize(std::min(batch_size, count - done));
        parallel_each(batch.size(), [&](std::size_t i) { batch[i] = make(done + i); });
        sink(batch);
    }
}

}  // namespace claret
