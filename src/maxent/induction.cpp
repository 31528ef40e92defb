#include "maxent/induction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace claret::maxent {

Addition best_candidate(const Design& design, std::span<const double> parameters,
                        const Candidates& candidates, std::span<const std::size_t> added) {
    constexpr double tie = 1e-12;
    std::vector<double> weights;
    design.score(parameters, weights);
    normalise(weights);

    const auto& columns = candidates.columns;
    std::size_t work = 0;
    for (const Column& column : columns) work += column.events.size();
    std::vector<double> gains(columns.size()), starts(columns.size());
    for_each_index(columns.size(), work, [&](std::size_t index) {
        const Feature feature{columns[index].events, {}};
        const double count = feature.weighted_sum(design.frequencies());
        const double present = count / design.total(), absent = (design.total() - count) / design.total();
        const double expected = std::clamp(feature.weighted_sum(weights), least_probability,
                                           1 - std::numeric_limits<double>::epsilon());
        const double log_present = std::log(present / expected),
                     log_absent = std::log(absent / (1 - expected));
        gains[index] = present * log_present + absent * log_absent;
        starts[index] = log_present - log_absent;
    });
    for (const std::size_t index : added) gains[index] = -HUGE_VAL;
    const double enough = std::ranges::max(gains) - tie;
    const std::size_t best =
        std::ranges::find_if(gains, [&](double gain) { return gain >= enough; }) - gains.begin();
    return {best, starts[best]};
}

}  // namespace claret::maxent
