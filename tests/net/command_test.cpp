#include <algorithm>

#include "harness.hpp"

namespace {

using namespace claret::test;
using Catch::Contains;

}  // namespace

TEST_CASE("the commands work from learning to sampling") {
    const Scratch scratch;
    const std::string network = scratch.path("n.json");
    std::string table = "Parcels\n\"[w, kg]\";a=b;id\n";
    for (int i = 0; i < 20; ++i) table += i < 10 ? "1,0;1;x\n" : "3,0;2;y\n";
    const Outcome learned = run_claret({"net", "learn", "--ignore", "id", "-", "-o", network, "--categorical",
                                        "a=b", "--order", "\"[w, kg]\",a=b", "--precision", "[w, kg]=0.5"},
                                       table);
    CHECK(learned.status == 0);
    CHECK_THAT(learned.out, Catch::StartsWith("order: [w, kg], a=b\nedges:\n  [w, kg] -> a=b\nmodel: "));
    CHECK(learned.err == "claret: standard input: skipped a title above line 2\n");
    CHECK_THAT(file_bytes(network), Contains("\"precision\": 0.5"));

    CHECK_THAT(run_claret({"net", "show", network}).out,
               Contains("\n  [w, kg] <= 2: n 10, 1 0.955, 2 0.0455\n"));
    CHECK_THAT(run_claret({"net", "show", network, "--format", "dot"}).out,
               Contains(R"("[w, kg]" -> "a=b";)"));
    CHECK_THAT(run_claret({"net", "predict", network, "-", "--target", "a=b"}, "\"[w, kg]\"\n2.5\n").out,
               Catch::StartsWith("prediction,probability\n2,0.954545"));
    const Outcome scored =
        run_claret({"net", "score", network, "-", "--columns", "a=b"}, "a=b,\"[w, kg]\"\n7,1\n");
    CHECK_THAT(scored.out, Catch::StartsWith("rows: 1\nmean_nats: 3.091042\n"));  // ln 22
    CHECK_THAT(scored.err, Contains("unseen in training: 1"));

    CHECK(run_claret({"net", "sample", network, "-n", "0"}).out == "\"[w, kg]\",a=b\n");
    const std::string drawn = run_claret({"net", "sample", network, "-n", "30"}).out;
    CHECK(std::ranges::count(drawn, '\n') == 31);
    CHECK(run_claret({"net", "sample", network, "-n", "30", "--seed", "0"}).out == drawn);
    CHECK(run_claret({"net", "sample", network, "-n", "30", "--seed", "1"}).out != drawn);
}

TEST_CASE("a failure is one line and damages no file") {
    const Scratch scratch;
    const std::string rows = "size,kind,big\n1,a,no\n", data = scratch.write("t.csv", rows);
    const std::string saved = file_bytes(project_file("tests/net/version-1.json"));
    const std::string network = scratch.write("n.json", saved);
    const auto learn_with = [&](std::vector<std::string> options) {
        options.insert(options.begin(), {"learn", data, "-o", network});
        return options;
    };
    const std::vector<std::tuple<std::vector<std::string>, int, std::string>> failures{
        {{"learn", scratch.path("absent.csv"), "-o", network}, 1, "absent.csv"},
        {{"learn", scratch.write("latin.csv", "a\n\xe9\n"), "-o", network}, 1, "latin.csv: line 2"},
        {{"learn", data, "-o", scratch.path("absent/n.json")}, 1, "cannot write"},
        {{"learn", data, "-o", data}, 2, "is an input too"},
        {learn_with({"--ignore", "size,kind", "--ignore", "big"}), 2, "leaves no columns"},
        {learn_with({"--ignore", "what"}), 2, "--ignore names 'what'"},
        {learn_with({"--categorical", "what"}), 2, "--categorical names 'what'"},
        {learn_with({"--order", "size,kind"}), 2, "'big' is left out"},
        {learn_with({"--order", "size,kind,big,big"}), 2, "'big' is repeated"},
        {learn_with({"--order", "size,kind,big", "--ignore", "big"}), 2, "'big' is not one of them"},
        {learn_with({"--precision", "kind=1"}), 2, "is categorical"},
        {learn_with({"--precision", "size=1", "--ignore", "size"}), 2, "ignored"},
        {learn_with({"--precision", "size=0"}), 2, "outside [1e-100, 1e100]"},
        {learn_with({"--precision", "size"}), 2, "COLUMN=NUMBER"},
        {learn_with({"--precision", "size=1,250"}), 2, "with a decimal point"},
        {{"score", "-", "-"}, 2, "cannot both be standard input"},
        {{"predict", "-", "-", "--target", "big"}, 2, "cannot both be standard input"},
        {learn_with({"--decimal", "dot"}), 2, "point or comma"},
        {{"score", network, data, "--columns", "big,big"}, 2, "repeats 'big'"},
        {{"score", network, data, "--format", "dot"}, 2, "text or json"},
        {{"score", network, scratch.write("few.csv", "kind,big\na,no\n")},
         1,
         "few.csv: the network's column 'size' is not in the header"},
        {{"score", network, scratch.write("slip.csv", rows + "l,a,no\n")}, 1, "line 3, column 'size': 'l'"},
        {{"predict", network, data, "--target", "what"}, 2, "n.json: the network has no column 'what'"},
        {{"show", data}, 1, "t.csv: malformed JSON"},
        {{"sample", network, "-n", "-1"}, 2, "non-negative integer"},
        {{"sample", network, "-n", "1.5"}, 2, "non-negative integer"},
    };
    for (auto [arguments, status, cause] : failures) {
        arguments.insert(arguments.begin(), "net");
        const Outcome outcome = run_claret(arguments);
        CAPTURE(arguments);
        CHECK(outcome.status == status);
        CHECK_THAT(outcome.err, Contains(cause));
        CHECK(std::ranges::count(outcome.err, '\n') == 1);
        CHECK(outcome.out.empty());
    }
    CHECK(file_bytes(network) == saved);
    CHECK(file_bytes(data) == rows);
}
