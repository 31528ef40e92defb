#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include "maxent/tables.hpp"

using namespace claret;
using Catch::Contains;

namespace {

using Arguments = std::vector<std::string>;

test::Outcome run_on_cafe(Arguments arguments) {
    arguments.insert(arguments.begin(), {"maxent", test::cafe_events()});
    return test::run_claret(arguments);
}

std::size_t files_in(const test::Scratch& scratch) {
    return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
}

/// `claret maxent` at work in a scratch folder, with its output in the file "log".
class BackgroundFit {
public:
    BackgroundFit(const test::Scratch& folder, Arguments arguments) {
        arguments.insert(arguments.begin(), {test::program_path(), "maxent"});
        std::vector<char*> argv(arguments.size() + 1);
        std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addchdir_np(&actions, folder.path("").c_str());
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "log", O_WRONLY | O_CREAT, 0600);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        const int failure = posix_spawn(&child_, argv[0], &actions, nullptr, argv.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        REQUIRE(failure == 0);
    }

    ~BackgroundFit() {
        if (child_ != 0) end_with(SIGKILL);
    }

    void send(int signal) const { kill(child_, signal); }

    /// The exit status, or -1 if the signal killed it.
    int end_with(int signal) {
        send(signal);
        int status = 0;
        waitpid(std::exchange(child_, 0), &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    pid_t child_ = 0;
};

/// Waits for a checkpoint and removes it.
bool collect_checkpoint(const std::string& path) {
    for (int attempt = 0; attempt < 30'000; ++attempt) {
        if (std::filesystem::remove(path)) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
}

}  // namespace

TEST_CASE("the files of one run start the next") {
    const test::Scratch scratch;
    const std::string events = scratch.path("events"), rest = scratch.path("rest"),
                      start = scratch.path("start");
    const auto first = run_on_cafe({"--candidates", test::cafe_candidates(), "--add", "2", "--write-events",
                                    events, "--write-candidates", rest, "--parameters", start,
                                    "--right-to-left", "--named-parameters", scratch.path("named")});
    CHECK_THAT(first.out, Contains("added: pastry to go\nadded: coffee and milk\n"));
    CHECK(first.err.empty());
    CHECK_THAT(test::file_bytes(rest), Catch::StartsWith("coffee and pastry\tcoffee to go\n00\n"));
    CHECK_THAT(test::file_bytes(scratch.path("named")), Catch::StartsWith("6\niis\ncoffee\t"));

    const auto again =
        test::run_claret({"maxent", events, "--initial", start, "--right-to-left", "--kl-max-it", "0"});
    CHECK(again.out.substr(again.out.find("parameters")) == first.out.substr(first.out.find("parameters")));

    const std::string none = scratch.write("none", "old");
    CHECK(test::run_claret({"maxent", events, "--candidates", rest, "--add", "5", "--write-candidates", none})
              .status == 0);
    CHECK(test::file_bytes(none).empty());
    CHECK(run_on_cafe({"--candidates", none, "--add", "1"}).out == run_on_cafe({}).out);
}

TEST_CASE("the iteration limit is a warning, except under mc") {
    const auto cut = run_on_cafe({"--kl-max-it", "2"});
    CHECK(cut.status == 0);
    CHECK_THAT(cut.err, Contains("warning: the fit has not converged after 2 iterations"));
    CHECK(run_on_cafe({"--kl-max-it", "2", "--sampling", "mc"}).err.empty());
}

TEST_CASE("contradictory or negative options are usage errors") {
    const std::string candidates = test::cafe_candidates();
    const auto arguments = GENERATE_COPY(values<Arguments>({
        {"--values", "integer", "--sampling", "enum"},
        {"--values", "integer", "--sampling", "mc"},
        {"--values", "integer", "--candidates", candidates, "--add", "1"},
        {"--method", "lbfgs", "--sampling", "mc"},
        {"--method", "newton"},
        {"--candidates", candidates},
        {"--add", "1"},
        {"--write-candidates", "/dev/null"},
        {"--initial", "absent", "--resume", "absent"},
        {"--resume", ""},
        {"--parameters", ""},
        {"--kl-max-it", "-1"},
        {"--seed", "-1"},
        {"--kl-min", "-0.1"},
        {"--gradient-min", "nan"},
        {"--sample-size", "0"},
    }));
    CAPTURE(arguments);
    const auto outcome = run_on_cafe(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
}

TEST_CASE("a run that fails changes no file") {
    const test::Scratch scratch;
    const std::string kept = scratch.write("kept", "0\n0\n0\n0\n"), fresh = scratch.path("fresh");
    const auto [arguments, message] = GENERATE(table<Arguments, std::string>({
        {{"--initial", test::cafe_events()}, "cafe.events:2: "},
        {{"--write-events", "/dev/full"}, "/dev/full: cannot write"},
        {{"--write-events", test::cafe_events() + ".absent/file"}, "file: cannot write"},
    }));
    Arguments all{"--parameters", kept, "--named-parameters", fresh};
    all.append_range(arguments);
    const auto outcome = run_on_cafe(all);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Contains(message));
    CHECK(run_on_cafe({"--initial", kept, "--parameters", kept}).status == 2);
    CHECK(run_on_cafe({"--parameters", fresh, "--checkpoint", scratch.path("./fresh")}).status == 2);
    CHECK(test::file_bytes(kept) == "0\n0\n0\n0\n");
    CHECK(files_in(scratch) == 1);
}

TEST_CASE("--resume restores the options, and may replace its own checkpoint") {
    const test::Scratch scratch;
    const std::string saved = scratch.path("saved"), candidates = test::cafe_candidates();
    const auto whole =
        run_on_cafe({"--method", "gis", "--candidates", candidates, "--add", "1", "--checkpoint", saved});
    CHECK(run_on_cafe({"--resume", saved, "--checkpoint", saved, "--candidates", candidates}).out ==
          whole.out);
    const auto other = run_on_cafe({"--resume", saved, "--candidates", candidates, "--method", "iis"});
    CHECK(other.status == 1);
    CHECK_THAT(other.err, Contains("saved:1: the checkpoint was made with other options"));
}

TEST_CASE("SIGQUIT writes a checkpoint and goes on; SIGINT writes one and exits with 130") {
    const test::Scratch scratch;
    const bool named = GENERATE(false, true);
    const std::string pipe = scratch.path("pipe");
    const std::string saved = scratch.path(named ? "named" : "maxent.checkpoint.json");
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    Arguments arguments{pipe, "--sampling", "mc", "--kl-max-it", "1000000", "--parameters", "unfinished"};
    if (named) arguments.insert(arguments.end(), {"--checkpoint", saved});
    BackgroundFit running(scratch, arguments);
    {
        std::ofstream feed(pipe);  // opens once the program reads, by when it handles SIGQUIT
        running.send(SIGQUIT);
        feed << test::file_bytes(test::cafe_events());
    }
    REQUIRE(collect_checkpoint(saved));
    running.send(SIGQUIT);
    REQUIRE(collect_checkpoint(saved));
    CHECK(running.end_with(SIGINT) == 130);
    CHECK(files_in(scratch) == 3);  // the pipe, the log and the checkpoint

    const std::string text = test::file_bytes(saved), key = "\"iterations\": ";
    const std::string limit = std::to_string(std::stoi(text.substr(text.find(key) + key.size())) + 5);
    const auto resumed = run_on_cafe({"--resume", saved, "--kl-max-it", limit});
    CHECK(resumed.status == 0);
    CHECK(resumed.out == run_on_cafe({"--sampling", "mc", "--kl-max-it", limit}).out);
}
