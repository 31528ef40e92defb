#include <fmt/format.h>

#include <atomic>
#include <charconv>
#include <csignal>
#include <list>

#include "claret/error.hpp"
#include "claret/maxent.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace claret::cli {
namespace {

namespace fs = std::filesystem;

struct MaxentArguments {
    std::string events, candidates, initial, resume;
    std::string parameters, named_parameters, write_events, write_candidates, checkpoint;
    std::string format = "text";
    bool right_to_left = false;
    bool add_given = false;
    /// The options that were typed, to be laid over the defaults or over those of a checkpoint.
    std::vector<std::function<void(maxent::Options&)>> settings;

    std::string checkpoint_on_signal() const {
        return checkpoint.empty() ? "maxent.checkpoint.json" : checkpoint;
    }
    maxent::Order order() const {
        return right_to_left ? maxent::Order::right_to_left : maxent::Order::left_to_right;
    }
};

std::atomic<bool> maxent_wants_checkpoint = false;
std::atomic<bool> maxent_wants_exit = false;

struct MaxentInterrupted {};

void request_maxent_checkpoint(int signal) {
    if (signal == SIGINT) maxent_wants_exit = true;
    maxent_wants_checkpoint = true;
}

void maxent_note(const std::string& message) {
    clear_progress_bar();
    fmt::print(stderr, "claret: {}\n", printable(message));
}

void maxent_warning(const std::string& message) {
    maxent_note("warning: " + message);
}

void check_maxent_files(const MaxentArguments& given) {
    // A checkpoint restores --add, so resuming needs only the file.
    if (given.add_given ? given.candidates.empty() : !given.candidates.empty() && given.resume.empty()) {
        throw UsageError("--candidates and --add go together");
    }
    std::vector<fs::path> inputs{given.events, given.candidates, given.initial};
    if (std::ranges::count(inputs, "-") + (given.resume == "-" ? 1 : 0) > 1) {
        throw UsageError("only one file can come from standard input");
    }
    refuse_overwriting_input(given.checkpoint_on_signal(), inputs);  // it may replace the one it resumes
    inputs.emplace_back(given.resume);
    std::vector<fs::path> outputs;
    for (const auto& output : {given.checkpoint, given.parameters, given.named_parameters, given.write_events,
                               given.write_candidates}) {
        std::error_code unreachable;
        if (output.empty() || fs::is_other(output, unreachable)) continue;
        if (output != given.checkpoint) refuse_overwriting_input(output, inputs);
        outputs.push_back(fs::weakly_canonical(fs::absolute(output), unreachable));
        if (!unreachable && std::ranges::count(outputs, outputs.back()) > 1) {
            throw UsageError(fmt::format("{} is named for two outputs", output));
        }
    }
}

void save_maxent_checkpoint(const MaxentArguments& given, const maxent::Checkpoint& checkpoint) {
    const bool exiting = maxent_wants_exit;
    try {
        write_file(given.checkpoint_on_signal(), maxent::checkpoint_text(checkpoint));
        maxent_note("checkpoint written to " + given.checkpoint_on_signal());
    } catch (const InputError& error) {
        if (exiting) throw;
        maxent_warning(error.what());  // stopping here would lose the work
    }
    if (exiting) throw MaxentInterrupted{};
}

void run_maxent(const MaxentArguments& given) {
    using namespace maxent;
    std::signal(SIGQUIT, request_maxent_checkpoint);
    check_maxent_files(given);
    const bool resuming = !given.resume.empty(), inducing = !given.candidates.empty();
    const Checkpoint start = resuming ? read_checkpoint(given.resume) : Checkpoint{};
    Options options = start.options;
    for (const auto& setting : given.settings) setting(options);
    if (!resuming) check(options, inducing);

    const Events events = read_events(given.events, maxent_warning);
    const std::size_t count = events.frequencies.size();
    const auto candidates =
        inducing ? read_candidates(given.candidates, count, maxent_warning) : Candidates{};
    std::vector<double> initial;
    if (!given.initial.empty()) {
        initial = read_parameters(given.initial, events.columns.size(), given.order(), maxent_warning);
    }

    Result result;
    std::list<std::pair<AtomicFile, std::function<std::string()>>> outputs;
    const auto open = [&outputs](const std::string& path, const std::function<std::string()>& text) {
        // A device goes first: if it refuses the text, no file has been replaced yet.
        std::error_code absent;
        const auto place = fs::is_other(path, absent) ? outputs.begin() : outputs.end();
        if (!path.empty()) outputs.emplace(place, fs::path(path), text);
    };
    const auto previous_handler = std::signal(SIGINT, request_maxent_checkpoint);
    open(given.parameters, [&] { return parameters_text(result, given.order()); });
    open(given.named_parameters, [&] { return named_parameters_text(result); });
    open(given.write_events, [&] { return events_text(fitted_events(events, candidates, result)); });
    open(given.write_candidates,
         [&] { return candidates_text(remaining_candidates(candidates, result), count); });
    open(given.checkpoint, [&] { return checkpoint_text(result.checkpoint); });

    const Observer observer{maxent_warning, progress_bar(),
                            [] { return maxent_wants_checkpoint.exchange(false); },
                            [&](const Checkpoint& checkpoint) { save_maxent_checkpoint(given, checkpoint); }};
    result = resuming ? resume(start, events, options, candidates, observer)
                      : fit(events, options, candidates, initial, observer);
    if (observer.wants_checkpoint()) observer.take_checkpoint(result.checkpoint);

    for (auto& [file, text] : outputs) file.write(text());
    for (auto& [file, text] : outputs) file.commit();
    std::signal(SIGINT, previous_handler);
    clear_progress_bar();
    write_standard_output(given.format == "json" ? json_report(result) : text_report(result));
}

/// CLI11 would read 010 as octal and let -1 wrap round.
template <class Number>
Number maxent_number(std::string_view word) {
    Number value{};
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    if (error != std::errc{} || end != word.end() || word.starts_with('-')) {
        throw UsageError(fmt::format("'{}' is not {} of at least 0", word,
                                     std::is_integral_v<Number> ? "an integer" : "a number"));
    }
    return value;
}

}  // namespace

void add_maxent_command(CLI::App& app) {
    using maxent::Options;
    const auto given = std::make_shared<MaxentArguments>();
    CLI::App* command = app.add_subcommand("maxent", "Fit a maximum entropy model and induce features");
    const auto file = [&](const char* name, std::string& path, const char* help) {
        // An empty name, as from an unset shell variable, would pass for an option that was not given.
        const auto refuse_empty = [](const std::string& word) {
            return std::string(word.empty() ? "the file name is empty" : "");
        };
        return command->add_option(name, path, help)->check(refuse_empty)->type_name("FILE");
    };
    const auto setting = [&](const char* name, const char* type, auto member, auto parse, const char* help) {
        const auto record = [=](const std::string& word) {
            try {
                given->settings.emplace_back(
                    [member, value = parse(word)](Options& to) { to.*member = value; });
            } catch (const UsageError& error) {
                throw CLI::ValidationError(name, error.what());
            }
        };
        return command->add_option_function<std::string>(name, record, help)->type_name(type);
    };
    const auto count = maxent_number<std::int64_t>;
    const auto real = maxent_number<double>;

    file("events", given->events, "Feature names, then a frequency and values on each line")->required();
    setting("--method", "lbfgs|gis|iis", &Options::method, maxent::method_named,
            "How to fit (default: lbfgs, or iis under mc)");
    setting("--sampling", "corpus|enum|mc", &Options::sampling, maxent::sampling_named,
            "The space: the events (default), all bit vectors, or a sample of those");
    setting("--values", "binary|integer", &Options::values, maxent::values_named,
            "Read nonzero values as 1 (default) or as they stand");
    auto* candidates = file("--candidates", given->candidates, "Features that may be added");
    const auto* add = setting("--add", "N", &Options::add, count, "How many candidates to add");
    auto* initial = file("--initial", given->initial, "Parameters to start from");
    file("--parameters", given->parameters, "Write the parameters");
    file("--named-parameters", given->named_parameters, "Write the parameters with their names");
    file("--write-events", given->write_events, "Write the events with the added columns");
    file("--write-candidates", given->write_candidates, "Write the candidates that are left")
        ->needs(candidates);
    command->add_flag("--right-to-left", given->right_to_left, "Parameter files list the last column first");
    file("--checkpoint", given->checkpoint, "Write a checkpoint at the end, and on SIGINT or SIGQUIT");
    file("--resume", given->resume, "Go on from a checkpoint")->excludes(initial);
    command->add_option("--format", given->format, "The report (default: text)")
        ->check(CLI::IsMember({"text", "json"}).description(""))
        ->type_name("text|json");
    setting("--kl-min", "X", &Options::kl_min, real,
            "Stop when kl falls by at most this (default: 0.001; unused under lbfgs)");
    setting("--kl-max-it", "N", &Options::kl_max_it, count, "Iterations per fit (default: 100; lbfgs: 1000)");
    setting("--gradient-min", "X", &Options::gradient_min, real, "Tolerance of lbfgs (default: 1e-8)");
    setting("--newton-min", "X", &Options::newton_min, real, "Tolerance of an iis step (default: 0.001)");
    setting("--newton-max-it", "N", &Options::newton_max_it, count, "Rounds per iis step (default: 100)");
    setting("--sample-size", "N", &Options::sample_size, count, "States per mc iteration (default: 1000)");
    setting("--seed", "N", &Options::seed, maxent_number<std::uint64_t>, "Seed of mc (default: 0)");

    command->callback([given, add] {
        given->add_given = add->count() > 0;
        try {
            run_maxent(*given);
        } catch (const MaxentInterrupted&) {
            std::exit(128 + SIGINT);
        }
    });
}

}  // namespace claret::cli
