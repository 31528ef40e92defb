#pragma once

#include "net/runs.hpp"

namespace claret::net {

/// Costs a column's candidate splits for a continuous target, from running moments.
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

}  // namespace claret::net
