#include <fmt/format.h>
#include <tbb/global_control.h>

#include <csignal>
#include <optional>

#include "claret/error.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "support/text.hpp"

namespace claret::cli {
namespace {

constexpr int bad_input = 1;
constexpr int bad_usage = 2;

void add_threads_option(CLI::App& parent, std::optional<tbb::global_control>& limit) {
    for (CLI::App* command : parent.get_subcommands({})) {
        if (command->get_name().empty()) continue;  // an option group
        const auto set_limit = [&limit](std::size_t threads) {
            limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
        };
        command
            ->add_option_function<std::size_t>("--threads", set_limit, "Threads to use (default: all cores)")
            ->check(CLI::Range(1, 4096).description(""))
            ->type_name("N");
        add_threads_option(*command, limit);
    }
}

// Left to itself, CLI11 answers a mistyped command with "A subcommand is required".
std::string usage_failure(const CLI::App* command, const CLI::Error& error) {
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    const std::vector<std::string> unread = command->remaining();
    const bool is_mistyped = command->get_require_subcommand_min() > 0 && !unread.empty();
    return printable(is_mistyped ? fmt::format(R"("{}" is not a command)", unread.front()) : error.what()) +
           "\nRun with --help for more information.\n";
}

int run(int argc, char** argv) {
    CLI::App app("Claret classifies and matches relational patterns (attributed graphs).", "claret");
    app.set_version_flag("--version", "claret " CLARET_VERSION);
    app.require_subcommand(1);
    app.failure_message(usage_failure);
    add_learn_command(app);
    add_classify_command(app);
    add_match_command(app);
    add_find_command(app);
    add_evaluate_command(app);
    add_update_commands(app);
    add_explain_command(app);
    add_info_command(app);
    add_convert_command(app);
    add_features_command(app);
    add_cases_command(app);
    add_maxent_command(app);
    add_net_command(app);

    std::optional<tbb::global_control> thread_limit;
    add_threads_option(app, thread_limit);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : bad_usage;
    }
    clear_progress_bar();
    return 0;
}

int complain(std::string_view message, int status) {
    clear_progress_bar();
    std::fprintf(stderr, "claret: %s\n", printable(message).c_str());
    return status;
}

}  // namespace
}  // namespace claret::cli

int main(int argc, char** argv) {
    using namespace claret::cli;
    std::signal(SIGXFSZ, SIG_IGN);  // so that a file size limit is reported as a full disk is
    try {
        return run(argc, argv);
    } catch (const claret::UsageError& error) {
        return complain(error.what(), bad_usage);
    } catch (const std::bad_alloc&) {
        return complain("out of memory", bad_input);
    } catch (const std::exception& error) {
        return complain(error.what(), bad_input);
    }
}
