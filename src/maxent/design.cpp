#include "maxent/design.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/parallel.hpp"

namespace claret::maxent {
namespace {

constexpr std::size_t work_worth_threads = 200'000;
constexpr std::size_t events_in_cache = 16'384;
constexpr double least_relative_spread = 0.01;

/// Four running sums hide the latency of addition, in an order that is the same everywhere.
double sum_of(std::size_t count, const auto& term) {
    std::array<double, 4> sums{};
    std::size_t index = 0;
    for (; index + sums.size() <= count; index += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += term(index + lane);
    }
    for (; index < count; ++index) sums[0] += term(index);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void add_to_scores(const Feature& feature, double parameter, std::size_t first_event, std::size_t end_event,
                   double* scores) {
    const auto events = feature.events;
    const std::size_t first = std::ranges::lower_bound(events, first_event) - events.begin();
    const std::size_t end = std::ranges::lower_bound(events, end_event) - events.begin();
    if (feature.values.empty()) {
#pragma GCC unroll 4
        for (std::size_t entry = first; entry < end; ++entry) scores[events[entry]] += parameter;
    } else {
        for (std::size_t entry = first; entry < end; ++entry) {
            scores[events[entry]] += parameter * (feature.values[entry] - feature.base);
        }
    }
}

}  // namespace

void for_each_index(std::size_t count, std::size_t work, const std::function<void(std::size_t)>& task) {
    if (work >= work_worth_threads) {
        parallel_each(count, task);
    } else {
        for (std::size_t index = 0; index < count; ++index) task(index);
    }
}

double Feature::weighted_sum(std::span<const double> weights) const {
    if (values.empty())
        return sum_of(events.size(), [&](std::size_t entry) { return weights[events[entry]]; });
    return sum_of(events.size(),
                  [&](std::size_t entry) { return weights[events[entry]] * (values[entry] - base); });
}

Design::Design(const std::vector<std::uint64_t>& frequencies)
    : frequencies_(frequencies.begin(), frequencies.end()),
      total_(std::accumulate(frequencies_.begin(), frequencies_.end(), 0.0)) {}

void Design::add(const Column& column, Values values) {
    Feature feature{column.events, {}};
    if (values == Values::integer && !column.values.empty()) {
        feature.values = column.values;
        const auto [least, greatest] = std::ranges::minmax(column.values);
        if (column.events.size() == event_count()) feature.base = least;
        feature.range = greatest - feature.base;
    }
    feature.target = feature.weighted_sum(frequencies_) / total_;
    double absent = total_, squares = 0;
    for (std::size_t entry = 0; entry < feature.events.size(); ++entry) {
        const double frequency = frequencies_[feature.events[entry]];
        const double deviation = feature.value(entry) - feature.base - feature.target;
        absent -= frequency;
        squares += frequency * deviation * deviation;
    }
    feature.spread = std::sqrt((squares + absent * feature.target * feature.target) / total_);
    feature.spread = std::max(feature.spread, feature.range * least_relative_spread);
    features_.push_back(feature);
    work_ += feature.events.size();
}

void Design::score(std::span<const double> parameters, std::vector<double>& scores) const {
    const std::size_t count = event_count();
    scores.resize(count);
    // An event's terms are added in the order of the features, however the events are split.
    const std::size_t threads = work_ < work_worth_threads ? 1 : tbb::this_task_arena::max_concurrency();
    const std::size_t blocks = std::max(threads, count / events_in_cache);
    for_each_index(blocks, work_, [&](std::size_t block) {
        const std::size_t first = count * block / blocks, end = count * (block + 1) / blocks;
        std::fill(scores.data() + first, scores.data() + end, 0.0);
        for (std::size_t index = 0; index < features_.size(); ++index) {
            add_to_scores(features_[index], parameters[index], first, end, scores.data());
        }
    });
}

double Design::mean_score(std::span<const double> parameters) const {
    return sum_of(features_.size(),
                  [&](std::size_t index) { return parameters[index] * features_[index].target; });
}

double normalise(std::vector<double>& scores) {
    constexpr std::size_t block_size = 256;  // short sums keep the rounding error in ln Z small
    constexpr std::size_t work_of_exp = 10;
    double top = scores[0];
    for (const double score : scores) top = std::max(top, score);
    std::vector<double> sums((scores.size() + block_size - 1) / block_size);
    for_each_index(sums.size(), scores.size() * work_of_exp, [&](std::size_t block) {
        const std::size_t first = block * block_size;
        const auto part = std::span(scores).subspan(first, std::min(block_size, scores.size() - first));
        for (double& score : part) score = std::exp(score - top);
        sums[block] = sum_of(part.size(), [&](std::size_t index) { return part[index]; });
    });
    const double sum = sum_of(sums.size(), [&](std::size_t block) { return sums[block]; });
    const double scale = 1 / sum;
    for (double& score : scores) score *= scale;
    return top + std::log(sum);
}

}  // namespace claret::maxent
