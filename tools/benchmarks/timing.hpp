#pragma once

#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <chrono>

template <class Work>
double seconds_on(std::size_t threads, const Work& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double median_seconds_on(std::size_t threads, const Work& work) {
    std::array<double, 5> times{};
    for (double& time : times) time = seconds_on(threads, work);
    std::ranges::sort(times);
    return times[times.size() / 2];
}
