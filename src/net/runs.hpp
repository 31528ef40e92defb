#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "net/split_query.hpp"

namespace claret::net {

/// The runs of a sorted column. Candidate i puts run i on the yes side, and if continuous all runs before it.
class Runs {
public:
    /// Calls visit(position, run, case) for each row whose cell is known.
    template <class Visit>
    void find(const SplitQuery& query, Workspace& workspace, Visit visit) {
        query_ = &query;
        const auto sorted = query.sorted;
        const std::size_t known =
            std::ranges::lower_bound(sorted, missing_rank, {}, &Entry::rank) - sorted.begin();
        missing_ = sorted.subspan(known);
        Run* runs = with_room(workspace.runs, known);
        const Case* cases = query.cases.data();
        std::size_t count = 0;
        std::uint32_t rank = missing_rank;
        double weight = 0;
        for (std::uint32_t position = 0; position < known; ++position) {
            prefetch_row(cases, sorted, position);
            const Entry entry = sorted[position];
            const Case row = cases[entry.row];
            count += entry.rank != rank;
            rank = entry.rank;
            weight += row.weight;
            runs[count - 1] = {position + 1, weight};
            visit(position, count - 1, row);
        }
        runs_ = {runs, count};
        known_weight_ = weight;
    }

    std::span<const Entry> missing() const { return missing_; }
    std::uint32_t end(std::size_t run) const { return runs_[run].end; }
    bool starts_at_first_run(std::size_t run) const { return query_->continuous || run == 0; }
    double yes_share(std::size_t run) const { return yes_weight(run) / known_weight_; }

    bool is_kept(std::size_t run) const {
        if (!query_->continuous && runs_.size() == 2 && run == 1) return false;
        return yes_weight(run) >= least_side_weight && known_weight_ - yes_weight(run) >= least_side_weight;
    }

    /// From the first kept candidate to past the last. In a continuous column all between are kept too.
    std::pair<std::size_t, std::size_t> kept_range() const {
        std::size_t first = 0, last = runs_.size();
        while (first < last && !is_kept(first)) ++first;
        while (first < last && !is_kept(last - 1)) --last;
        return {first, last};
    }

    double log_kept_count() const {
        const auto [first, last] = kept_range();
        std::size_t count = last - first;
        if (!query_->continuous) {
            for (std::size_t run = first; run < last; ++run) count -= !is_kept(run);
        }
        return std::log(count);
    }

    Test test(std::size_t run) const {
        const auto rank_at = [&](std::size_t position) { return query_->sorted[position].rank; };
        const std::uint32_t rank = rank_at(end(run) - 1);
        if (query_->continuous) return {query_->column, 0, rank, rank_at(end(run)), yes_share(run)};
        return {query_->column, rank, rank, rank, yes_share(run)};
    }

private:
    static constexpr double least_side_weight = 5 - 1e-9;

    double yes_weight(std::size_t run) const {
        return runs_[run].weight_through - (starts_at_first_run(run) ? 0 : runs_[run - 1].weight_through);
    }

    const SplitQuery* query_ = nullptr;
    std::span<const Run> runs_;
    std::span<const Entry> missing_;
    double known_weight_ = 0;
};

}  // namespace claret::net
