#include "net/split_search.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <cmath>

#include "net/ties.hpp"

namespace claret::net {
namespace {

constexpr double least_side_weight = 5 - 1e-9;

template <class T>
T* with_room(Buffer<T>& buffer, std::size_t size) {
    if (buffer.size() < size) buffer = Buffer<T>(size);
    return buffer.data();
}

// The runs of a sorted column. Candidate i puts run i on the yes side, and if continuous all runs before it.
class Runs {
public:
    // Calls visit(position, run, case) for each row whose cell is known.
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

    // From the first kept candidate to past the last. In a continuous column all between are kept too.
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
    double yes_weight(std::size_t run) const {
        return runs_[run].weight_through - (starts_at_first_run(run) ? 0 : runs_[run - 1].weight_through);
    }

    const SplitQuery* query_ = nullptr;
    std::span<const Run> runs_;
    std::span<const Entry> missing_;
    double known_weight_ = 0;
};

// A sweep costs the two leaves of any candidate, and bounds the cost of all thresholds between two others.
class NormalSweep {
public:
    struct Side {
        double weight, nats, per_row;
    };
    struct Point {
        double nats;
        Side yes, no;
    };

    NormalSweep(const SplitQuery& query, Workspace& workspace)
        : code_(query.target), through_(with_room(workspace.moments, query.sorted.size())) {
        // Sums are taken about a value from this node, so that squaring loses few digits.
        const auto heaviest = std::ranges::max_element(
            query.cases.first(std::min<std::size_t>(8, query.cases.size())), {}, &Case::weight);
        const auto add = [origin = heaviest->value](Moments& moments, const Case& row) {
            const double deviation = row.value - origin, weighted = row.weight * deviation;
            moments = {moments.weight + row.weight, moments.sum + weighted,
                       moments.squares + weighted * deviation};
        };
        Moments known{};
        runs.find(query, workspace, [&, through = through_](std::size_t, std::size_t run, const Case& row) {
            add(known, row);
            through[run] = known;
        });
        for (const Entry& entry : runs.missing()) add(missing_, query.cases[entry.row]);
        all_ = plus(known, 1, missing_);
    }

    Point at(std::size_t run) const {
        Moments yes = plus(through_[run], runs.yes_share(run), missing_);
        if (!runs.starts_at_first_run(run)) yes = plus(yes, -1, through_[run - 1]);
        const Side yes_side = side(yes), no_side = side(plus(all_, -1, yes));
        return {yes_side.nats + no_side.nats, yes_side, no_side};
    }

    // A side's cost rises with its sum of squares, which never falls as rows join. At best, then, the rows
    // between the two thresholds all land on the mean of the side where that is cheaper.
    static double bound(const Point& low, const Point& high) {
        const double moving = high.yes.weight - low.yes.weight;
        const auto least_per_row = [&](const Side& side) {
            const double step = 1 / (side.weight - 1);  // the variance shrinks as rows join at the mean
            return std::max(side.per_row - moving * step / 4, NormalCode::least_per_row) - step / 2;
        };
        return low.yes.nats + high.no.nats +
               moving * std::min(least_per_row(low.yes), least_per_row(high.no));
    }

    Runs runs;

private:
    static Moments plus(const Moments& a, double factor, const Moments& b) {
        return {a.weight + factor * b.weight, a.sum + factor * b.sum, a.squares + factor * b.squares};
    }

    Side side(const Moments& moments) const {
        const double squares = std::max(0.0, moments.squares - moments.sum * moments.sum / moments.weight);
        const NormalCode::Length length = code_.length(moments.weight, squares);
        return {moments.weight, length.model + length.data, length.per_row};
    }

    NormalCode code_;
    Moments* through_;
    Moments missing_{}, all_{};
};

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

// Gives the same answer as costing every candidate, but skips stretches that the bound rules out.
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
