#pragma once

#include <bit>
#include <boost/container/small_vector.hpp>

#include "net/runs.hpp"

namespace claret::net {

/// Costs a column's candidate splits for a categorical target, from running counts.
class MultistateSweep {
public:
    using PerLevel = boost::container::small_vector<double, 8>;
    struct Point {  // NOLINT(bugprone-exception-escape): small_vector's move is not marked noexcept
        double nats, yes_weight;
        PerLevel yes_counts;
        PerLevel savings;  // lnΓ(count + 1), summed over the two sides
    };

    MultistateSweep(const SplitQuery& query, Workspace& workspace)
        : query_(query),
          levels_(query.target.levels.size()),
          stride_(std::bit_ceil(std::max<std::size_t>(levels_, 32))),
          checkpoints_(with_room(workspace.counts, (query.sorted.size() / stride_ + 1) * levels_)),
          overhead_(2 * multistate_overhead(levels_)),
          missing_(levels_),
          all_(levels_) {
        double* checkpoint = std::ranges::copy(all_, checkpoints_).out;
        runs.find(query, workspace,
                  [&, mask = stride_ - 1](std::size_t position, std::size_t, const Case& row) {
                      add(all_, row);
                      if ((position & mask) == mask) checkpoint = std::ranges::copy(all_, checkpoint).out;
                  });
        for (const Entry& entry : runs.missing()) add(missing_, query.cases[entry.row]);
        for (std::size_t level = 0; level < levels_; ++level) {
            all_[level] += missing_[level];
            weight_ += all_[level];
        }
    }

    Point at(std::size_t run) const {
        Point point{overhead_, 0, counts_before(runs.end(run)), PerLevel(levels_)};
        const PerLevel excluded = counts_before(runs.starts_at_first_run(run) ? 0 : runs.end(run - 1));
        const double share = runs.yes_share(run);
        for (std::size_t level = 0; level < levels_; ++level) {
            if (all_[level] == 0) continue;
            const double yes = point.yes_counts[level] += share * missing_[level] - excluded[level];
            point.savings[level] = log_gamma(yes + 1) + log_gamma(all_[level] - yes + 1);
            point.nats -= point.savings[level];
            point.yes_weight += yes;
        }
        point.nats += log_gamma(point.yes_weight + levels_) + log_gamma(weight_ - point.yes_weight + levels_);
        return point;
    }

    // The cost is a convex function of the yes weight, which lies above its tangent, minus a convex saving
    // for each level, which lies below its chord. That leaves a linear function to minimise level by level.
    double bound(const Point& low, const Point& high) const {
        // ln(x - 1/2) < ψ(x) < ln x, so the tangent is at least this steep.
        const double slope =
            std::log((low.yes_weight + levels_ - 0.5) / (weight_ - low.yes_weight + levels_));
        double nats = low.nats;
        for (std::size_t level = 0; level < levels_; ++level) {
            nats += std::min(0.0, slope * (high.yes_counts[level] - low.yes_counts[level]) -
                                      (high.savings[level] - low.savings[level]));
        }
        return nats;
    }

    Runs runs;

private:
    static void add(PerLevel& counts, const Case& row) { counts[static_cast<int>(row.value)] += row.weight; }

    PerLevel counts_before(std::size_t position) const {
        const double* checkpoint = checkpoints_ + position / stride_ * levels_;
        PerLevel counts(checkpoint, checkpoint + levels_);
        for (std::size_t i = position - position % stride_; i < position; ++i) {
            add(counts, query_.cases[query_.sorted[i].row]);
        }
        return counts;
    }

    const SplitQuery& query_;
    std::size_t levels_;
    std::size_t stride_;  // counts are kept only this often, so memory does not grow with the levels
    double* checkpoints_;
    double overhead_;
    PerLevel missing_, all_;
    double weight_ = 0;
};

}  // namespace claret::net
