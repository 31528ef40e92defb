#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claret/progress.hpp"

/// Maximum entropy models over weighted events, with feature induction. See docs/maxent.md.
namespace claret::maxent {

/// The limit on a feature value and on the sum of the frequencies: up to here a double counts exactly.
inline constexpr std::uint64_t max_count = std::uint64_t{1} << 53U;

/// One feature, as the events in which it is not 0.
struct Column {
    std::string name;
    /// Numbers of events, from 0, ascending.
    std::vector<std::uint32_t> events{};
    /// A whole number of at least 1 for each of `events`, or nothing if they are all 1.
    std::vector<double> values{};

    /// Records the value in an event that comes after those recorded so far.
    void append(std::uint32_t event, double value);
};

struct Events {
    /// How often each event occurred; at least 1.
    std::vector<std::uint64_t> frequencies;
    std::vector<Column> columns;
    /// How messages name the header.
    std::string place = "events";
};

/// Features that induction may add. Any value but 0 counts as 1.
struct Candidates {
    std::vector<Column> columns{};
    std::string place = "candidates";
};

enum class Method { lbfgs, gis, iis };
enum class Sampling { corpus, enumerated, monte_carlo };
enum class Values { binary, integer };

/// These read the words of the command line, such as "gis", "mc" and "binary", or throw UsageError.
Method method_named(std::string_view word);
Sampling sampling_named(std::string_view word);
Values values_named(std::string_view word);

struct Options {
    /// Default: L-BFGS, or IIS under Monte Carlo sampling.
    std::optional<Method> method{};
    Sampling sampling = Sampling::corpus;
    Values values = Values::binary;
    /// How many candidates to add.
    std::int64_t add = 0;
    /// A fit ends when an iteration lowers kl by at most this. Default: 0.001, or unused under L-BFGS.
    std::optional<double> kl_min{};
    /// Iterations per fit. Default: 100, or 1000 under L-BFGS.
    std::optional<std::int64_t> kl_max_it{};
    /// IIS solves for a step until Newton's method moves it by at most this.
    double newton_min = 0.001;
    std::int64_t newton_max_it = 100;
    /// L-BFGS has converged when every feature's expectation is this close to its observed mean.
    double gradient_min = 1e-8;
    /// Monte Carlo states per iteration.
    std::int64_t sample_size = 1000;
    std::uint64_t seed = 0;
};

/// Throws UsageError for options that are out of range or contradict each other.
void check(const Options& options, bool with_candidates);

struct Position;

/// A run between two iterations.
struct Checkpoint {
    Options options;
    std::shared_ptr<const Position> position;
    /// How messages name it.
    std::string place = "checkpoint";
};

using Warn = std::function<void(const std::string& message)>;

/// All are optional, are called on the calling thread, and may throw to stop the run.
struct Observer {
    Warn warn{};
    Progress progress{};
    /// Asked after each iteration. If it says yes, `take_checkpoint` is called.
    std::function<bool()> wants_checkpoint{};
    std::function<void(const Checkpoint&)> take_checkpoint{};
};

struct FittedFeature {
    std::string name;
    double parameter = 0;
    /// False for a constant column, which the model ignores.
    bool active = true;
};

struct Result {
    /// The divergence of the model from the events, in nats.
    double kl = 0;
    /// The total over all fits.
    std::int64_t iterations = 0;
    /// False if the last fit ended short of its tolerance. Monte Carlo fits have none to miss.
    bool converged = true;
    /// The columns of the events, then the added candidates.
    std::vector<FittedFeature> features;
    /// One for each event.
    std::vector<double> probabilities;
    /// Numbers of candidates, in the order in which they were added.
    std::vector<std::size_t> added;
    /// The largest sum of feature values in the space: the constant M of GIS.
    double largest_sum = 0;
    /// The end of the run, with its options.
    Checkpoint checkpoint;
};

/// Fits the model, then adds `options.add` candidates. `initial` is empty or has a value for each column.
/// An iteration takes time in proportion to the number of events plus the number of values that are not 0.
Result fit(const Events& events, const Options& options = {}, const Candidates& candidates = {},
           const std::vector<double>& initial = {}, const Observer& observer = {});

/// Goes on with a run. Only the limits and tolerances in `options` may differ from `checkpoint.options`.
Result resume(const Checkpoint& checkpoint, const Events& events, const Options& options,
              const Candidates& candidates = {}, const Observer& observer = {});

/// The events as the fit interpreted them, with the added candidates as their last columns.
Events fitted_events(const Events& events, const Candidates& candidates, const Result& result);
Candidates remaining_candidates(const Candidates& candidates, const Result& result);

/// The order of the lines in a parameter file.
enum class Order { left_to_right, right_to_left };

Events read_events(const std::filesystem::path& path, const Warn& warn = {});
Candidates read_candidates(const std::filesystem::path& path, std::size_t event_count, const Warn& warn = {});
std::vector<double> read_parameters(const std::filesystem::path& path, std::size_t column_count,
                                    Order order = Order::left_to_right, const Warn& warn = {});
Checkpoint read_checkpoint(const std::filesystem::path& path);

/// The contents of files. A name must not be blank or hold a tab, a line break or '#'.
std::string events_text(const Events& events);
std::string candidates_text(const Candidates& candidates, std::size_t event_count);
std::string parameters_text(const Result& result, Order order = Order::left_to_right);
std::string named_parameters_text(const Result& result);
std::string checkpoint_text(const Checkpoint& checkpoint);

std::string text_report(const Result& result);
std::string json_report(const Result& result);

}  // namespace claret::maxent
