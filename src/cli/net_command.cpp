#include <fmt/format.h>

#include <array>
#include <charconv>
#include <memory>

#include "claret/error.hpp"
#include "claret/net.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "net/csv.hpp"
#include "net/numbers.hpp"
#include "support/input.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace claret::cli {
namespace {

// Values are checked here and not by CLI11, whose messages take two lines.
struct NetArguments {
    std::string network, data, target, separator, decimal, rows;
    std::string format = "text", seed = "0";
    std::vector<std::string> order, categorical, ignore, precision, columns;
};

std::size_t net_choice(std::string_view option, const std::string& value,
                       const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, value);
    if (found == choices.end()) {
        throw UsageError(fmt::format("{} must be {}, not '{}'", option, fmt::join(choices, " or "), value));
    }
    return found - choices.begin();
}

std::uint64_t net_whole_number(std::string_view option, const std::string& text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) {
        throw UsageError(fmt::format("{} must be a non-negative integer, not '{}'", option, text));
    }
    return value;
}

std::vector<std::string> net_column_names(const std::vector<std::string>& lists) {
    std::vector<std::string> names;
    for (const auto& list : lists) std::ranges::move(net::split_names(list), std::back_inserter(names));
    return names;
}

std::map<std::string, double> net_precisions(const std::vector<std::string>& settings) {
    std::map<std::string, double> precisions;
    for (const auto& setting : settings) {
        const std::size_t equals = setting.rfind('=');
        const std::string value = setting.substr(equals + 1);
        const auto number = net::parse_number(value);
        // 1,250 would pass for 1250.
        if (equals == std::string::npos || !number || value.contains(',')) {
            throw UsageError(
                fmt::format("--precision takes COLUMN=NUMBER, with a decimal point, not '{}'", setting));
        }
        precisions[setting.substr(0, equals)] = number->value;
    }
    return precisions;
}

void print_net_note(const net::Table& table, std::string_view note) {
    clear_progress_bar();
    fmt::print(stderr, "claret: {}: {}\n", printable(table.source), note);
}

// The notes wait for the result, so that a failure stays one line.
void print_net_result(const net::Table& table, std::size_t unseen_cells, std::string_view result) {
    for (const auto& note : table.notes) print_net_note(table, note);
    if (unseen_cells > 0) {
        print_net_note(table, fmt::format("cells with a level unseen in training: {}", unseen_cells));
    }
    clear_progress_bar();
    write_standard_output(result);
}

net::Table read_net_table(const NetArguments& arguments) {
    net::CsvFormat format;
    if (!arguments.separator.empty()) {
        format.separator =
            ",;\t"[net_choice("--separator", arguments.separator, {"comma", "semicolon", "tab"})];
    }
    if (!arguments.decimal.empty()) {
        format.decimal_mark = ".,"[net_choice("--decimal", arguments.decimal, {"point", "comma"})];
    }
    return net::read_table(arguments.data, format);
}

net::Network read_queried_network(const NetArguments& arguments) {
    if (arguments.network == "-" && arguments.data == "-") {
        throw UsageError("the network and the table cannot both be standard input");
    }
    return net::read_network(arguments.network);
}

// The library's messages about a network's columns cannot name its file.
template <class Query>
auto query_net(const NetArguments& arguments, const Query& query) {
    try {
        return query();
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", display_name(arguments.network), error.what()));
    }
}

void run_net_learn(const NetArguments& arguments) {
    const net::LearnOptions options{
        net_column_names(arguments.order), net_column_names(arguments.categorical),
        net_column_names(arguments.ignore), net_precisions(arguments.precision), progress_bar()};
    refuse_overwriting_input(arguments.network, std::array{std::filesystem::path(arguments.data)});
    AtomicFile output(arguments.network);
    const net::Table table = read_net_table(arguments);
    const net::Network network = net::learn(table, options);
    output.write(net::to_json(network));
    output.commit();
    print_net_result(table, 0, net::summary(network));
}

void run_net_score(const NetArguments& arguments) {
    const bool json = net_choice("--format", arguments.format, {"text", "json"}) == 1;
    const net::ScoreOptions options{net_column_names(arguments.columns), progress_bar()};
    const net::Network network = read_queried_network(arguments);
    const net::Table table = read_net_table(arguments);
    const net::Score score = query_net(arguments, [&] { return net::score(network, table, options); });
    const char* layout = json ? "{{\"rows\": {}, \"mean_nats\": {}, \"model_nats\": {}}}\n"
                              : "rows: {}\nmean_nats: {:.6f}\nmodel_nats: {:.6f}\n";
    print_net_result(table, score.unseen_cells,
                     fmt::format(fmt::runtime(layout), table.rows(), score.mean_nats, score.model_nats));
}

void run_net_predict(const NetArguments& arguments) {
    const net::Network network = read_queried_network(arguments);
    const net::Table table = read_net_table(arguments);
    const net::Predictions predictions =
        query_net(arguments, [&] { return net::predict(network, table, arguments.target, progress_bar()); });
    print_net_result(table, predictions.unseen_cells, net::to_csv(predictions));
}

void run_net_show(const NetArguments& arguments) {
    const bool dot = net_choice("--format", arguments.format, {"text", "dot"}) == 1;
    const net::Network network = net::read_network(arguments.network);
    write_standard_output(dot ? net::to_dot(network) : net::to_text(network));
}

void run_net_sample(const NetArguments& arguments) {
    const net::SampleOptions options{net_whole_number("-n", arguments.rows),
                                     net_whole_number("--seed", arguments.seed)};
    net::sample_csv(net::read_network(arguments.network), options, write_standard_output);
}

}  // namespace

void add_net_command(CLI::App& app) {
    CLI::App* group = app.add_subcommand("net", "Learn and use Bayesian networks over CSV tables");
    group->require_subcommand(1);
    const auto arguments = std::make_shared<NetArguments>();
    const auto add_verb = [&](const char* name, const char* help, void (*run)(const NetArguments&)) {
        return group->add_subcommand(name, help)->callback([arguments, run] { run(*arguments); });
    };
    const auto add_text = [](CLI::App* verb, const char* name, std::string& value, const char* type,
                             const char* help) {
        return verb->add_option(name, value, help)->type_name(type);
    };
    const auto add_list = [](CLI::App* verb, const char* name, std::vector<std::string>& values,
                             const char* help) {
        return verb->add_option(name, values, help)->allow_extra_args(false)->type_name("COL,..");
    };
    const auto add_network = [&](CLI::App* verb) {
        add_text(verb, "network", arguments->network, "FILE", "A network that learn wrote")->required();
    };
    const auto add_data = [&](CLI::App* verb) {
        add_text(verb, "data", arguments->data, "FILE", "A CSV table, or - for standard input")->required();
        add_text(verb, "--separator", arguments->separator, "NAME",
                 "comma, semicolon or tab (default: detected)");
        add_text(verb, "--decimal", arguments->decimal, "NAME", "point or comma (default: detected)");
    };

    CLI::App* learn = add_verb("learn", "Learn a network from a table", run_net_learn);
    add_text(learn, "-o,--output", arguments->network, "FILE", "Where to write the network")->required();
    add_list(learn, "--order", arguments->order, "Fix the order of the columns (default: search)");
    add_list(learn, "--categorical", arguments->categorical, "Columns whose numbers are labels");
    add_list(learn, "--ignore", arguments->ignore, "Columns to leave out");
    add_list(learn, "--precision", arguments->precision,
             "A column's precision (default: its last decimal place)")
        ->type_name("COL=EPS");
    add_data(learn);

    CLI::App* score = add_verb("score", "Measure how well a network codes a table", run_net_score);
    add_network(score);
    add_list(score, "--columns", arguments->columns, "Count only these columns");
    add_text(score, "--format", arguments->format, "NAME", "text (the default) or json");
    add_data(score);

    CLI::App* predict = add_verb("predict", "Predict one column from the others", run_net_predict);
    add_network(predict);
    add_text(predict, "--target", arguments->target, "COL", "The column to predict")->required();
    add_data(predict);

    CLI::App* show = add_verb("show", "Print a network's trees, or its graph for Graphviz", run_net_show);
    add_network(show);
    add_text(show, "--format", arguments->format, "NAME", "text (the default) or dot");

    CLI::App* sample = add_verb("sample", "Draw rows from a network", run_net_sample);
    add_network(sample);
    add_text(sample, "-n,--rows", arguments->rows, "N", "How many rows")->required();
    add_text(sample, "--seed", arguments->seed, "N", "The same seed gives the same rows (default: 0)");
}

}  // namespace claret::cli
