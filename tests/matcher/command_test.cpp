// The matcher's commands, as a user runs them.
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <sys/wait.h>
#include <csignal>
#include <nlohmann/json.hpp>

#include "harness.hpp"

namespace claret::test {
namespace {

std::string one_part(std::string_view name, std::string_view class_json, std::string_view attributes) {
    return fmt::format(R"({{"graph":{{"name":"{}","class":{}}},"nodes":[{{"id":0,{}}}],"edges":[]}})"
                       "\n",
                       name, class_json, attributes);
}

std::string two_classes() {
    return one_part("p", R"("light")", R"("mass":1,"x":0,"y":0)") +
           one_part("q", R"("heavy")", R"("mass":9,"x":0,"y":0)");
}

std::string learned_model(const Scratch& scratch, const std::string& data) {
    std::string model = scratch.path("learned.claret");
    REQUIRE(run_claret({"learn", data, "-o", model}).status == 0);
    return model;
}

void check_refusal(const Outcome& outcome, const std::vector<std::string>& words) {
    CHECK(outcome.status == 1);
    CHECK(std::ranges::count(outcome.err, '\n') == 1);
    for (const std::string& each : words) CHECK_THAT(outcome.err, Catch::Contains(each));
}

std::ptrdiff_t files_in(const Scratch& scratch) {
    return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
}

/// The program, with its standard input and output on pipes that stay open.
class Running {
public:
    explicit Running(std::vector<std::string> words) {
        words.insert(words.begin(), program_path());
        std::vector<char*> argv(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
        REQUIRE((pipe(in_.data()) == 0 && pipe(out_.data()) == 0));
        child_ = fork();
        if (child_ == 0) {
            std::signal(SIGINT, SIG_DFL);  // a shell ignores it for jobs in the background
            dup2(in_[0], STDIN_FILENO);
            dup2(out_[1], STDOUT_FILENO);
            close(in_[1]);
            execv(argv[0], argv.data());
            _exit(127);
        }
        close(out_[1]);
        REQUIRE(child_ > 0);
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() {
        if (child_ > 0) stop(SIGKILL);
        for (const int end : {in_[0], in_[1], out_[0]}) close(end);
    }

    void send(std::string_view text) { REQUIRE(write(in_[1], text.data(), text.size()) == std::ssize(text)); }

    /// Empty if no line comes within a minute.
    std::string next_line() {
        std::string line;
        pollfd ready{out_[0], POLLIN, 0};
        for (char c = 0; poll(&ready, 1, 60'000) == 1 && read(out_[0], &c, 1) == 1; line += c) {
            if (c == '\n') return line;
        }
        return "";
    }

    /// Returns the wait status.
    int stop(int signal) {
        int status = 0;
        kill(child_, signal);
        waitpid(std::exchange(child_, 0), &status, 0);
        return status;
    }

private:
    std::array<int, 2> in_{}, out_{};
    pid_t child_ = 0;
};

TEST_CASE("bad patterns get one message, and the old model stays") {
    const auto [line, cause] = GENERATE(table<std::string, std::string>(
        {{R"({"graph":{"class":"a"},"nodes":[{"id":0},]})", "JSON"},
         {R"({"graph":{"class":"a"},"nodes":[{"id":0}],"edges":[{"source":0,"target":77}]})", "77"},
         {R"({"graph":{"class":"a"},"nodes":[{"id":"twin"},{"id":"twin"}],"edges":[]})", "twin"},
         {one_part("r", R"("a")", R"("mass":"big")"), R"("mass" is text)"},
         {one_part("r", "null", R"("mass":2)"), "no class"}}));
    CAPTURE(line);
    const Scratch scratch;
    const std::string data = scratch.write("bad.jsonl", two_classes() + line),
                      model = scratch.write("m.claret", "old");
    const Outcome outcome = run_claret({"learn", data, "-o", model});
    check_refusal(outcome, {"bad.jsonl", "line 3", cause});
    CHECK(outcome.out.empty());
    CHECK(file_bytes(model) == "old");
    CHECK(files_in(scratch) == 2);
}

TEST_CASE("text where the model learned numbers is refused") {
    const Scratch scratch;
    const std::string model = learned_model(scratch, scratch.write("good.jsonl", two_classes()));
    for (const std::string name : {"mass", "x"}) {
        const std::string data =
            scratch.write("bad.jsonl", one_part("r", "null", fmt::format(R"("{}":"big")", name)));
        check_refusal(run_claret({"classify", model, data}),
                      {"bad.jsonl", "line 1", '"' + name + "\" is text"});
    }
}

TEST_CASE("every command names a damaged model") {
    const Scratch scratch;
    const std::string data = scratch.write("good.jsonl", two_classes());
    const std::string bytes = file_bytes(learned_model(scratch, data));
    std::string altered = bytes;
    altered[altered.find("heavy")] = 'H';
    for (const std::string& damaged : {std::string(), bytes.substr(0, bytes.size() / 2), altered}) {
        const std::string model = scratch.write("damaged.claret", damaged);
        check_refusal(run_claret({"info", model}), {"damaged.claret: ", " damaged"});
        for (const char* command : {"classify", "match", "evaluate"}) {
            const Outcome outcome = run_claret({command, model, data});
            check_refusal(outcome, {"damaged.claret: ", " damaged"});
            CHECK(outcome.out.empty());
        }
    }
}

TEST_CASE("a model without classes is named by the commands that need them") {
    const Scratch scratch;
    const std::string model =
        learned_model(scratch, scratch.write("bare.jsonl", one_part("p", "null", R"("mass":1)")));
    const std::string data = scratch.write("good.jsonl", two_classes());
    for (const char* command : {"classify", "evaluate"})
        check_refusal(run_claret({command, model, data}), {"learned.claret", "no classes"});
    CHECK(run_claret({"match", model, data}).status == 0);
}

TEST_CASE("learn never writes over its data, even inside a folder") {
    const Scratch scratch;
    const std::string data = scratch.write("folder/good.jsonl", two_classes());
    for (const std::string& input : {data, scratch.path("folder")}) {
        CHECK(run_claret({"learn", input, "-o", data}).status == 2);
        CHECK((file_bytes(data) == two_classes()));
    }
}

TEST_CASE("a model replaces no patterns, and a page neither patterns nor a model") {
    const Scratch scratch;
    const std::string data = scratch.write("good.jsonl", two_classes()),
                      other = scratch.write("other.jsonl", two_classes());
    const std::string model = learned_model(scratch, data),
                      other_model = scratch.write("other", file_bytes(model));
    CHECK(run_claret({"learn", "-o", other, data}).status == 2);
    CHECK(run_claret({"learn", "-o", scratch.write("labels.txt", "1\n"), data}).status == 2);
    for (const std::string& output : {other, other_model}) {
        CHECK(run_claret({"features", "-o", output, model, data}).status == 2);
        CHECK(run_claret({"evaluate", "--report", output, model, data}).status == 2);
        CHECK(run_claret({"explain", "-o", output, model, data}).status == 2);
    }
    CHECK(file_bytes(other) == two_classes());
    CHECK((file_bytes(other_model) == file_bytes(model)));
    CHECK(run_claret({"learn", "-o", other_model, data}).status == 0);
}

TEST_CASE("a mix-up is named") {
    const Scratch scratch;
    const std::string data = scratch.write("good.jsonl", two_classes()), model = learned_model(scratch, data);
    CHECK_THAT(run_claret({"clasify", model, data}).err, Catch::StartsWith(R"("clasify" is not a command)"));
    CHECK_THAT(run_claret({"net", "lern"}).err, Catch::StartsWith(R"("lern" is not a command)"));
    check_refusal(run_claret({"classify", scratch.path(""), model}), {"found a folder"});
    CHECK(run_claret({"classify", model, data}).err.empty());
    const Outcome outcome =
        run_claret({"classify", model, "-"}, one_part("r", "null", R"("mass":1,"X":0,"Y":0)"));
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Catch::Contains(R"(learned with "x", "y", which no part)"));
}

TEST_CASE("tables show ids as they were meant, and numbered classes in order") {
    const Scratch scratch;
    const std::string data =
        scratch.write("d.jsonl", R"({"graph":{"class":10},"nodes":[{"id":"a\"b","mass":1}],"edges":[]})" +
                                     one_part("q", "2", R"("mass":9)"));
    const std::string model = learned_model(scratch, data);
    CHECK_THAT(run_claret({"classify", model, data}).out, Catch::Contains(R"(a"b=a"b)"));
    const std::string figures = run_claret({"evaluate", model, data}).out;
    CHECK(figures.find("\n2 ") < figures.find("\n10 "));
}

TEST_CASE("convert gives back a model's patterns") {
    const Scratch scratch;
    const std::string data = project_file("patterns/symbols");
    const Outcome outcome = run_claret({"convert", learned_model(scratch, data), "-o", "-"});
    CHECK(std::ranges::count(outcome.out, '\n') == 60);
    CHECK((outcome.out == run_claret({"convert", data, "-o", "-"}).out));
}

TEST_CASE("an XML pattern gets the same answer alone as among others") {
    const Scratch scratch;
    const auto gxl = [&](const std::string& name, std::string_view label) {
        return scratch.write(
            name,
            fmt::format(
                R"(<gxl><graph id="g"><node id="n"><attr name="label"><int>{}</int></attr></node></graph></gxl>)",
                label));
    };
    // Among words, the 7 is a category. Alone, it looks like a number.
    const std::string seven = gxl("data/seven/a.gxl", "7");
    for (const char* label : {"red", "green", "blue"}) gxl(fmt::format("data/word/{}.gxl", label), label);
    const std::string model = learned_model(scratch, scratch.path("data"));
    for (const char* command : {"classify", "match"}) {
        const Outcome alone = run_claret({command, model, seven, "--format", "jsonl"});
        const std::string among = run_claret({command, model, scratch.path("data"), "--format", "jsonl"}).out;
        REQUIRE(alone.err.empty());
        CHECK(nlohmann::json::parse(alone.out)["matches"] ==
              nlohmann::json::parse(among.substr(0, among.find('\n')))["matches"]);
    }
}

TEST_CASE("the number of threads changes neither the model nor the output") {
    const Scratch scratch;
    std::vector<std::string> results;
    for (const char* threads : {"1", "4"}) {
        const std::string model = scratch.path(threads), unknown = project_file("patterns/unknown.jsonl");
        const Outcome learned =
            run_claret({"learn", project_file("patterns/symbols"), "-o", model, "--threads", threads});
        const Outcome answers =
            run_claret({"classify", model, unknown, "--top", "3", "--format", "jsonl", "--threads", threads});
        REQUIRE(answers.status == 0);
        results.push_back(learned.out + answers.out + file_bytes(model));
    }
    CHECK((results[0] == results[1]));
}

TEST_CASE("options of learning and classifying reach the answer") {
    const Scratch scratch;
    const std::string data = scratch.write("good.jsonl", two_classes()), model = scratch.path("m.claret");
    const auto summary = nlohmann::json::parse(
        run_claret({"learn", data, "-o", model, "--rule", "sum", "--p0", "0.25", "--invariant",
                    "scale,mirror", "--ignore", "mass", "--format", "json"})
            .out);
    CHECK(summary["rule"] == "sum");
    CHECK(summary["p0"] == 0.25);
    CHECK(summary["invariant"] == nlohmann::json{"scale", "mirror"});
    const auto answer = nlohmann::json::parse(run_claret({"classify", model, "-", "--format", "jsonl"},
                                                         one_part("r", "null", R"("mass":9,"x":0,"y":0)"))
                                                  .out);
    CHECK(answer["probabilities"]["heavy"] == 0.5);
    const auto rejected =
        nlohmann::json::parse(run_claret({"classify", model, "-", "--format", "jsonl", "--min-fit", "0.9"},
                                         R"({"nodes":[],"edges":[]})")
                                  .out);
    CHECK(rejected["class"].is_null());
    for (const char* p0 : {"0", "-1", "nan"})
        CHECK(run_claret({"learn", data, "-o", model, "--p0", p0}).status == 2);
    for (const char* fit : {"2", "nan"})
        CHECK(run_claret({"classify", model, data, "--min-fit", fit}).status == 2);
}

TEST_CASE("a pipe is answered line by line") {
    const Scratch scratch;
    Running claret({"classify", learned_model(scratch, scratch.write("good.jsonl", two_classes())), "-",
                    "--format", "jsonl"});
    for (const auto& [mass, name] : {std::pair{9, "heavy"}, {1, "light"}, {9, "heavy"}}) {
        claret.send(one_part("r", "null", fmt::format(R"("mass":{},"x":0,"y":0)", mass)));
        CHECK(nlohmann::json::parse(claret.next_line())["class"] == name);
    }
}

TEST_CASE("Ctrl-C ends learn, and leaves the folder as it was") {
    const Scratch scratch;
    const std::string model = scratch.write("m.claret", "old");
    Running claret({"learn", "-", "-o", model});
    // More than a pipe holds, so that the program is surely at work when this returns.
    for (int i = 0; i < 2000; ++i) claret.send(two_classes());
    CHECK(claret.stop(SIGINT) != 0);
    CHECK(file_bytes(model) == "old");
    CHECK(files_in(scratch) == 1);
}

}  // namespace
}  // namespace claret::test
