#pragma once

#include <cmath>
#include <random>

#include "claret/error.hpp"
#include "claret/maxent.hpp"
#include "harness.hpp"

namespace claret::test {

inline std::string cafe_events() {
    return project_file("patterns/maxent/cafe.events");
}

inline std::string cafe_candidates() {
    return project_file("patterns/maxent/cafe.candidates");
}

/// Columns of values up to `largest`. None is constant.
inline std::vector<maxent::Column> random_columns(std::mt19937& random, std::uint32_t events,
                                                  std::size_t count, unsigned largest = 1) {
    std::vector<maxent::Column> columns;
    while (columns.size() < count) {
        maxent::Column column{"x" + std::to_string(columns.size())};
        for (std::uint32_t event = 0; event < events; ++event) {
            if (random() % 5 < 2) column.append(event, 1.0 + random() % largest);
        }
        if (!column.events.empty() && column.events.size() < events) columns.push_back(column);
    }
    return columns;
}

inline maxent::Events random_events(unsigned seed, std::uint32_t count, std::size_t features,
                                    unsigned largest = 1) {
    std::mt19937 random(seed);
    maxent::Events events{{}, random_columns(random, count, features, largest)};
    while (events.frequencies.size() < count)
        events.frequencies.push_back(1 + random() % 9 * (random() % 30));
    return events;
}

inline std::vector<double> parameters_of(const maxent::Result& result) {
    std::vector<double> parameters;
    parameters.reserve(result.features.size());
    for (const auto& feature : result.features) parameters.push_back(feature.parameter);
    return parameters;
}

inline void check_close(const std::vector<double>& found, const std::vector<double>& expected,
                        double margin) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t index = 0; index < found.size(); ++index) {
        CHECK(std::abs(found[index] - expected[index]) <= margin);
    }
}

}  // namespace claret::test
