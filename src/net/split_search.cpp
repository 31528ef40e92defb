#include "net/split_search.hpp"

#include <algorithm>
#include <cmath>

#include "net/multistate_sweep.hpp"
#include "net/normal_sweep.hpp"
#include "net/ties.hpp"

namespace claret::net {
namespace {

// A sweep costs the two leaves of any candidate, and bounds the cost of all thresholds between two others.
// This gives the same answer as costing every candidate, but skips stretches that the bound rules out.
template <class Sweep>
class ColumnSearch {
public:
    ColumnSearch(const SplitQuery& query, Workspace& workspace)
        : sweep_(query, workspace), continuous_(query.continuous) {}

    std::vector<Candidate> below(double limit) {
        const auto [first, last] = sweep_.runs.kept_range();
        if (first == last) return {};
        const double log_count = sweep_.runs.log_kept_count();
        limit_ = limit - log_count;
        if (continuous_ && last - first > 2) {
            bisect(first, visit(first), last - 1, visit(last - 1));
        } else {
            for (std::size_t run = first; run < last; ++run) {
                if (sweep_.runs.is_kept(run)) visit(run);
            }
        }
        std::ranges::sort(found_);
        std::vector<Candidate> cheapest;
        for (const auto& [run, nats] : found_) {
            if (nats > limit_ || (!cheapest.empty() && nats >= cheapest.back().leaves_nats)) continue;
            cheapest.push_back({sweep_.runs.test(run), log_count, nats});
        }
        return cheapest;
    }

private:
    using Point = typename Sweep::Point;

    Point visit(std::size_t run) {
        Point point = sweep_.at(run);
        if (point.nats <= limit_) {
            found_.emplace_back(run, point.nats);
            limit_ = std::min(limit_, point.nats + tie_tolerance);
        }
        return point;
    }

    void bisect(std::size_t first, const Point& low, std::size_t last, const Point& high) {
        constexpr double rounding_margin = 1e-3;
        if (last - first < 2 || sweep_.bound(low, high) > limit_ + rounding_margin) return;
        const std::size_t middle = (first + last) / 2;
        const Point point = visit(middle);
        const bool low_first = low.nats < high.nats;  // the cheaper half is likelier to lower the limit
        if (low_first) bisect(first, low, middle, point);
        bisect(middle, point, last, high);
        if (!low_first) bisect(first, low, middle, point);
    }

    Sweep sweep_;
    bool continuous_;
    double limit_ = 0;
    std::vector<std::pair<std::size_t, double>> found_;
};

}  // namespace

std::vector<Candidate> cheapest_splits(const SplitQuery& query, double limit, Workspace& workspace) {
    if (query.sorted.front().rank == query.sorted.back().rank) return {};
    return query.target.is_continuous() ? ColumnSearch<NormalSweep>(query, workspace).below(limit)
                                        : ColumnSearch<MultistateSweep>(query, workspace).below(limit);
}

std::optional<Candidate> most_even_split(const SplitQuery& query, Workspace& workspace) {
    Runs runs;
    runs.find(query, workspace, [](std::size_t, std::size_t, const Case&) {});
    const auto [first, last] = runs.kept_range();
    if (first == last) return {};
    std::vector<double> imbalances(last - first);
    for (std::size_t run = first; run < last; ++run) {
        imbalances[run - first] = runs.is_kept(run) ? std::abs(runs.yes_share(run) - 0.5) : 1;
    }
    return Candidate{runs.test(first + best_index(imbalances)), runs.log_kept_count()};
}

}  // namespace claret::net
