#pragma once

#include <span>

#include "claret/maxent.hpp"

namespace claret::maxent {

/// A probability is raised to at least this inside an update, so that its logarithm stays finite.
inline constexpr double least_probability = 1e-260;

/// An active column.
struct Feature {
    std::span<const std::uint32_t> events;
    std::span<const double> values;  // empty if they are all 1
    /// The least value over all events. Sums leave it out, lest a column such as a date drown the others.
    double base = 0;
    /// The greatest value, less the base.
    double range = 1;
    /// The observed mean, less the base.
    double target = 0;
    /// The observed standard deviation, raised for a very rare feature: a step of L-BFGS in units of that
    /// would throw it so far out that its slope passes for 0.
    double spread = 0;

    double value(std::size_t entry) const { return values.empty() ? 1 : values[entry]; }
    /// The sum over the events of a weight times the value less the base.
    double weighted_sum(std::span<const double> weights) const;
};

/// The active features over the events. It refers to the columns that it is given.
class Design {
public:
    explicit Design(const std::vector<std::uint64_t>& frequencies);

    void add(const Column& column, Values values);

    const std::vector<Feature>& features() const { return features_; }
    std::span<const double> frequencies() const { return frequencies_; }
    double total() const { return total_; }
    std::size_t event_count() const { return frequencies_.size(); }
    /// About how many operations a pass over the features takes.
    std::size_t work() const { return work_; }

    /// For each event, the sum of parameter times feature.
    void score(std::span<const double> parameters, std::vector<double>& scores) const;
    /// The mean of those scores over the observations.
    double mean_score(std::span<const double> parameters) const;

private:
    std::vector<double> frequencies_;
    double total_;
    std::vector<Feature> features_;
    std::size_t work_ = 0;
};

/// Turns scores into probabilities in proportion to their exponentials, and returns ln Z.
double normalise(std::vector<double>& scores);

/// Calls `task` with each number below `count`, on several threads if `work` operations repay that.
void for_each_index(std::size_t count, std::size_t work, const std::function<void(std::size_t)>& task);

}  // namespace claret::maxent
