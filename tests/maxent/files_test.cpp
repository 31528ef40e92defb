#include "maxent/tables.hpp"

using namespace claret;
using namespace claret::maxent;
using namespace std::string_literals;
using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;

namespace {

Events events_in(std::string_view text, const Warn& warn = {}) {
    return read_events(test::Scratch().write("file", text), warn);
}

Candidates candidates_in(std::string_view text) {
    return read_candidates(test::Scratch().write("file", text), 2);
}

std::vector<double> parameters_in(std::string_view text, Order order = Order::left_to_right) {
    return read_parameters(test::Scratch().write("file", text), 3, order);
}

using Refusal = std::pair<std::string, std::string>;

}  // namespace

TEST_CASE("events are the same however they were saved") {
    const std::string clean = "a\tb c\n7\t0 1\n2\t3 0\n";
    const auto text =
        GENERATE_COPY(as<std::string>{}, clean, "a\tb c\n7.0 0.000 1e0\n2.00e+00 3. 0.0\n",
                      "\"a\"\t\"b c\"\n\"7\"\t\"01\"\n\"2\"\t\"3\"\t\"0\"\n", "\xef\xbb\xbf" + clean,
                      "a\tb c\r\n7 01\r\n2 30"s, "a\tb c\r7 01\r2 30\r"s,
                      "\t\t\na \t b c\t\t\n\n 7\t0\t1\t\n \t\n2  3  0 \n\n"s,
                      "# title\na\tb c\n  # note\n07 0 01\n2\t30\n"s);
    CHECK(events_text(events_in(text)) == clean);
}

TEST_CASE("a line with text before #, or a spreadsheet's error, is skipped with a warning") {
    std::vector<std::string> warnings;
    const Events events = events_in("a\n# quiet\n1 0\n5 1 # loud\n2 12\n#REF!\t1\n",
                                    [&](const std::string& text) { warnings.push_back(text); });
    CHECK(events_text(events) == "a\n1\t0\n2\t12\n");
    REQUIRE(warnings.size() == 2);
    CHECK_THAT(warnings[0], Contains("file:4: "));
    CHECK_THAT(warnings[1], Contains("file:6: "));
}

TEST_CASE("a Perl array reference stands for numbered names") {
    CHECK(events_text(events_in("ARRAY(0x55d0c8a3)\n3\t011\n1\t100\n")) ==
          "f1\tf2\tf3\n3\t0 1 1\n1\t1 0 0\n");
    CHECK(candidates_text(candidates_in("ARRAY(0x1f)\n02\n10\n"), 2) == "f1\tf2\n01\n10\n");
}

TEST_CASE("bad events are refused with the line and the cause") {
    const auto [text, message] = GENERATE(values<Refusal>({
        {"", ":1: no header"},
        {"# only\n\n", ":2: no header"},
        {"7 1\n3 0\n2 1\n", ":1: no header: this line reads as an event"},
        {"7\t01\n3\t10\n2\t11\n", ":1: no header: this line reads as an event"},
        {"7 0 1\n3 1 0\n", "so the names may be missing"},
        {"a\n1 1\n# end\n", ":3: fewer than 2 events"},
        {"a\t\tb\n", ":1: empty name for column 2"},
        {"\ta\n", ":1: empty name for column 1"},
        {"a\n0 1\n", ":2: frequency '0' is not an integer of at least 1"},
        {"a\n12.000 1\n", "use plain digits"},
        {"a\ninf 1\n", ":2: frequency 'inf' is not"},
        {"a\tb\n1 10\n1 1\n", "leading zeros"},
        {"a\n1.5 1\n", ":2: frequency '1.5' is not"},
        {"a\n1 0\n\n1 -1\n", ":4: value '-1' is not an integer of at least 0"},
        {"a\tb\n1 0x\n", ":2: value '0x' is not"},
        {"a\tb\n1 01\n1 011\n", ":3: wrong number of values: expected 2, found 3"},
        {"a\tb\n1 01\n1\n", ":3: wrong number of values: expected 2, found 0"},
        {"a b\n1 0 1\n", "names are split on tabs only"},
        {"count\ta\tb\n1\t0\t1\n", "no frequency"},
        {"a,b\n1,0,1\n", "spaces or tabs between numbers"},
        {"Orders\na\tb\n1 0 1\n", "if that is a title put # before it"},
        {"a\n1 99999999999999999999\n", ":2: value '99999999999999999999' is over the limit"},
        {"a\n9007199254740992 1\n1 0\n", ":3: the frequencies sum to over the limit"},
        {"a\0\n\0"s, ":1: this is not text"},
        {"#\na\tb\n1 01\n2 02\n", ":2: no active feature"},
    }));
    CHECK_THROWS_WITH(fit(events_in(text)), Contains(message));
}

TEST_CASE("bad candidates are refused with the line and the cause") {
    const auto [text, message] = GENERATE(values<Refusal>({
        {"x\t\ty\n", ":1: empty name"},
        {"x\n1\nno\n", ":3: value 'no' is not"},
        {"x\ty\n11\n1\n", ":3: wrong number of values: expected 2, found 1"},
        {"x\n1\n0\n1\n", ":4: surplus row"},
        {"x\n1\n\n", ":3: too few rows: expected 2, found 1"},
        {"#\nx\ty\n1 1\n0 7\n", ":2: candidate 'y' is constant"},
    }));
    CHECK_THROWS_WITH(fit({{1, 2}, {{"a", {0}}}}, {}, candidates_in(text)), Contains(message));
}

TEST_CASE("parameter files are read in either order, and bad ones are refused") {
    CHECK(parameters_in("+1.5\r\nIGNORED\r\n\r\n -2E-3 \r\n") == std::vector{1.5, 0.0, -0.002});
    CHECK(parameters_in("1\n2\n.5", Order::right_to_left) == std::vector{0.5, 2.0, 1.0});
    const auto [text, message] = GENERATE(values<Refusal>({
        {"1\nnan\n", ":2: 'nan' is neither a finite number nor IGNORED"},
        {"1e999\n", ":1: '1e999' is neither"},
        {"+-1\n", ":1: '+-1' is neither"},
        {"0,5\n", "decimal point"},
        {"1\n2\n3\n4\n", ":4: surplus line"},
        {"1\n2\n\n", ":3: too few lines: expected 3, found 2"},
    }));
    CHECK_THROWS_WITH(parameters_in(text), Contains(message));
}

TEST_CASE("constant columns are ignored, and the written files say so") {
    const Events events = events_in("never\ta\tb\n1 0 0 2\n3 0 5 1\n");
    const Result still = fit(events, {.method = Method::gis, .kl_max_it = 0}, {}, {9, 0.1, 9});
    CHECK(parameters_text(still) == "IGNORED\n0.1\nIGNORED\n");
    CHECK(named_parameters_text(still) == "3\ngis\n1\n0\nnever\t0\na\t0.1\nb\t0\n010\n");
    CHECK(events_text(fitted_events(events, {}, still)) == "never\ta\tb\n1\t0 0 1\n3\t0 1 1\n");
    CHECK_THAT(json_report(still), EndsWith("\"added\": [], \"ignored\": [\"never\", \"b\"]}\n"));

    const Result counted = fit(events, {.values = Values::integer});
    CHECK_THAT(named_parameters_text(counted), StartsWith("3\niis\nnever\t0\n") && EndsWith("\n110\n"));
    CHECK_THAT(parameters_text(counted, Order::right_to_left), EndsWith("\nIGNORED\n"));
    CHECK(parameters_in(parameters_text(counted)) == test::parameters_of(counted));
}

TEST_CASE("reports give each name its own key, in UTF-8 and without control characters") {
    const Events events = events_in("a\ta\ta (2)\ta\tcaf\xe9\t\x1b[2J\"\n1 100000\n2 011111\n");
    const Result result = fit(events, {.kl_max_it = 0});
    CHECK_THAT(json_report(result),
               Contains(R"x({"a": 0, "a (3)": 0, "a (2)": 0, "a (4)": 0, "café": 0, "\u001b[2J\"": 0})x"));
    CHECK_THAT(text_report(result), EndsWith("  café: 0\n  \\x1b[2J\": 0\n"));
}

TEST_CASE("a message is UTF-8 even where it cuts a character in two") {
    CHECK_THROWS_WITH(parameters_in(std::string(79, 'a') + "é\n"), Contains("a...'"));
}
