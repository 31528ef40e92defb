#include "maxent/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "claret/error.hpp"

namespace claret::maxent {
namespace {

void check_column(const Column& column, std::size_t event_count, std::string_view place) {
    const auto fail = [&](std::string_view cause) {
        throw InputError(fmt::format("{}: column '{}' {}", place, column.name, cause));
    };
    const auto& events = column.events;
    if (std::ranges::adjacent_find(events, std::greater_equal{}) != events.end() ||
        (!events.empty() && events.back() >= event_count)) {
        fail(fmt::format("must list events below {} in ascending order", event_count));
    }
    if (!column.values.empty() && column.values.size() != events.size()) fail("needs a value for each event");
    for (const double value : column.values) {
        if (value < 1 || value > max_count || value != std::floor(value)) {
            fail(fmt::format("holds {}, which is not an integer from 1 to {}", value, max_count));
        }
    }
}

std::uint64_t hashed(const auto& items, std::uint64_t hash) {
    return XXH64(items.data(), items.size() * sizeof(items[0]), hash);
}

std::string digest_of_columns(const std::vector<Column>& columns, std::uint64_t hash) {
    for (const Column& column : columns) {
        hash = hashed(column.values, hashed(column.events, hashed(column.name, hash)));
    }
    return fmt::format("{:016x}", hash);
}

}  // namespace

void Column::append(std::uint32_t event, double value) {
    if (value == 0) return;
    if (value != 1 || !values.empty()) {
        values.resize(events.size(), 1);
        values.push_back(value);
    }
    events.push_back(event);
}

void check_tables(const Events& events, const Candidates& candidates) {
    std::uint64_t total = 0;
    for (const std::uint64_t frequency : events.frequencies) {
        if (frequency == 0 || frequency > max_count - total) {
            throw InputError(fmt::format("{}: frequencies must be at least 1 and sum to at most {}",
                                         events.place, max_count));
        }
        total += frequency;
    }
    const std::size_t count = events.frequencies.size();
    for (const Column& column : events.columns) check_column(column, count, events.place);
    for (const Column& column : candidates.columns) check_column(column, count, candidates.place);
}

bool is_constant(const Column& column, std::size_t event_count, Values values) {
    if (column.events.size() < event_count) return column.events.empty();
    return values == Values::binary ||
           std::ranges::adjacent_find(column.values, std::not_equal_to{}) == column.values.end();
}

std::string digest(const Events& events) {
    return digest_of_columns(events.columns, hashed(events.frequencies, 0));
}

std::string digest(const Candidates& candidates) {
    return digest_of_columns(candidates.columns, 0);
}

Events fitted_events(const Events& events, const Candidates& candidates, const Result& result) {
    Events fitted = events;
    for (const std::size_t added : result.added) fitted.columns.push_back(candidates.columns.at(added));
    if (result.checkpoint.options.values == Values::binary) {
        for (Column& column : fitted.columns) column.values.clear();
    }
    return fitted;
}

Candidates remaining_candidates(const Candidates& candidates, const Result& result) {
    std::vector<bool> taken(candidates.columns.size());
    for (const std::size_t added : result.added) taken.at(added) = true;
    Candidates remaining{.place = candidates.place};
    for (std::size_t index = 0; index < taken.size(); ++index) {
        const Column& column = candidates.columns[index];
        if (!taken[index]) remaining.columns.push_back({column.name, column.events});
    }
    return remaining;
}

}  // namespace claret::maxent
