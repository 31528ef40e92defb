#include "net/rows.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace claret::net {
namespace {

constexpr std::uint32_t absent_row = std::numeric_limits<std::uint32_t>::max();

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
    std::call_once(filled_, [this] {
        cases_.resize(target_->size());
        std::ranges::transform(*target_, cases_.begin(), [](double value) { return Case{value, 1}; });
    });
    return cases_;
}

std::span<const Entry> Rows::sorted_by(std::size_t column) {
    return partition_ != nullptr ? partition_->sorted_by(side_, column) : (*columns_)[column].entries;
}

std::span<const Case> Partition::cases(std::size_t side) {
    std::call_once(divided_, [this] { divide_cases(); });
    return cases_[side];
}

std::span<const Entry> Partition::sorted_by(std::size_t side, std::size_t column) {
    cases(side);
    std::call_once(sorted_[column].divided, [&] { divide_column(column); });
    return sorted_[column].sides[side];
}

// Both loops write every row to both sides and advance only where it belongs: a branch would be mispredicted.
void Partition::divide_cases() {
    const auto cases = parent_.cases();
    const bool spread_missing = test_.yes_share > 0;
    Buffer<std::uint8_t> goes_to(cases.size());  // bit 0 for yes, bit 1 for no
    std::size_t yes_count = 0, no_count = 0;
    for (const Entry& entry : parent_.sorted_by(test_.column)) {
        const bool passes = entry.rank >= test_.first_rank && entry.rank <= test_.last_rank;
        const bool yes = passes || (spread_missing && entry.rank == missing_rank);
        goes_to[entry.row] = (yes ? 1 : 0) + (passes ? 0 : 2);
        yes_count += yes;
        no_count += !passes;
    }
    cases_[0].resize(yes_count + 1);
    cases_[1].resize(no_count + 1);
    new_rows_.resize(cases.size());
    const std::array<double, 4> yes_factor{0, 1, 0, test_.yes_share}, no_factor{0, 0, 1, 1 - test_.yes_share};
    std::uint32_t yes_row = 0, no_row = 0;
    for (std::size_t row = 0; row < cases.size(); ++row) {
        const std::uint32_t sides = goes_to[row], yes = sides & 1U, no = sides >> 1U;
        cases_[0][yes_row] = {cases[row].value, cases[row].weight * yes_factor[sides]};
        cases_[1][no_row] = {cases[row].value, cases[row].weight * no_factor[sides]};
        new_rows_[row] = {yes_row | (yes - 1), no_row | (no - 1)};  // absent_row has every bit set
        yes_row += yes;
        no_row += no;
    }
    for (auto& side : cases_) side.pop_back();
    sorted_ = std::vector<DividedColumn>(columns_);
}

void Partition::divide_column(std::size_t column) {
    auto& sides = sorted_[column].sides;
    sides[0].resize(cases_[0].size() + 1);
    sides[1].resize(cases_[1].size() + 1);
    Entry *yes = sides[0].data(), *no = sides[1].data();
    for (const Entry entry : parent_.sorted_by(column)) {
        const auto [yes_row, no_row] = new_rows_[entry.row];
        *yes = {yes_row, entry.rank};
        *no = {no_row, entry.rank};
        yes += yes_row != absent_row;
        no += no_row != absent_row;
    }
    for (auto& side : sides) side.pop_back();
}

}  // namespace claret::net
