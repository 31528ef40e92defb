#include "net/rows.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace claret::net {
namespace {

constexpr std::uint8_t yes_bit = 1, no_bit = 2;

}  // namespace

SortedColumn sort_column(const Values& values) {
    std::vector<std::pair<double, std::uint32_t>> order(values.size());
    for (std::uint32_t row = 0; row < values.size(); ++row) {
        order[row] = {std::isnan(values[row]) ? HUGE_VAL : values[row], row};
    }
    boost::sort::pdqsort_branchless(order.begin(), order.end(), [](const auto& a, const auto& b) {
        return (a.first < b.first) | ((a.first == b.first) & (a.second < b.second));
    });
    SortedColumn column;
    column.entries.reserve(values.size());
    for (const auto& [value, row] : order) {
        const bool known = value != HUGE_VAL;
        if (known && (column.distinct.empty() || column.distinct.back() != value)) {
            column.distinct.push_back(value);
        }
        column.entries.push_back(
            {row, known ? static_cast<std::uint32_t>(column.distinct.size() - 1) : missing_rank});
    }
    return column;
}

std::span<const Case> Rows::cases() {
    if (partition_ != nullptr) return partition_->cases(side_);
    filled_.run([this] {
        cases_.resize(target_->size());
        std::ranges::transform(*target_, cases_.begin(), [](double value) { return Case{value, 1}; });
    });
    return cases_;
}

std::span<const Entry> Rows::sorted_by(std::size_t column) {
    return partition_ != nullptr ? partition_->sorted_by(side_, column) : (*columns_)[column].entries;
}

std::span<const Case> Partition::cases(std::size_t side) {
    divided_.run([this] { divide_cases(); });
    return cases_[side];
}

std::span<const Entry> Partition::sorted_by(std::size_t side, std::size_t column) {
    cases(side);
    sorted_[column].divided.run([&] { divide_column(column); });
    return sorted_[column].sides[side];
}

// Rows that go both ways come first, so that one index serves both sides and `places_` stays small.
void Partition::divide_cases() {
    const auto cases = parent_.cases();
    const auto sorted = parent_.sorted_by(test_.column);
    const auto position_of = [&](std::uint32_t rank) -> std::size_t {
        return std::ranges::lower_bound(sorted, rank, {}, &Entry::rank) - sorted.begin();
    };
    const std::size_t yes_start = position_of(test_.first_rank), yes_end = position_of(test_.last_rank + 1);
    const auto passing = sorted.subspan(yes_start, yes_end - yes_start);
    const auto shared = sorted.subspan(test_.yes_share > 0 ? position_of(missing_rank) : sorted.size());
    std::vector<std::uint8_t> sides(cases.size(), no_bit);
    for (const Entry& entry : passing) sides[entry.row] = yes_bit;
    cases_[0].resize(passing.size() + shared.size());
    cases_[1].resize(cases.size() - passing.size());
    places_.resize(cases.size());

    std::uint32_t yes_row = 0;
    for (const Entry& entry : shared) {
        const auto [value, weight] = cases[entry.row];
        cases_[0][yes_row] = {value, weight * test_.yes_share};
        cases_[1][yes_row] = {value, weight * (1 - test_.yes_share)};
        sides[entry.row] = yes_bit | no_bit;
        places_[entry.row] = yes_row++ << 2U | yes_bit | no_bit;
    }
    std::uint32_t no_row = yes_row;
    for (std::size_t row = 0; row < cases.size(); ++row) {
        const std::uint32_t bits = sides[row], no = bits >> 1U;
        if (bits == (yes_bit | no_bit)) continue;
        const std::uint32_t new_row = yes_row + no * (no_row - yes_row);  // a branch would be mispredicted
        cases_[no][new_row] = cases[row];
        places_[row] = new_row << 2U | bits;
        yes_row += 1 - no;
        no_row += no;
    }
    sorted_ = std::vector<DividedColumn>(columns_);
}

// Writes every row to both sides and advances only where it belongs, which needs no branch.
void Partition::divide_column(std::size_t column) {
    const auto sorted = parent_.sorted_by(column);
    auto& sides = sorted_[column].sides;
    sides[0].resize(cases_[0].size() + 1);
    sides[1].resize(cases_[1].size() + 1);
    Entry *yes = sides[0].data(), *no = sides[1].data();
    const std::uint32_t* places = places_.data();
    for (std::size_t position = 0; position < sorted.size(); ++position) {
        prefetch_row(places, sorted, position);
        const std::uint32_t place = places[sorted[position].row];
        const Entry entry{place >> 2U, sorted[position].rank};
        *yes = entry;
        *no = entry;
        yes += (place & yes_bit) != 0;
        no += (place & no_bit) != 0;
    }
    for (auto& side : sides) side.pop_back();
}

}  // namespace claret::net
