#include <nlohmann/json.hpp>

#include "claret/cases.hpp"
#include "harness.hpp"

using namespace claret;
using namespace std::string_literals;
using Catch::Contains;
using nlohmann::json;

namespace {

test::Outcome run_cases(const std::string& table, const std::optional<std::string>& input,
                        std::vector<std::string> options = {}) {
    const test::Scratch scratch;
    options.insert(options.begin(), {"cases", scratch.write("table", table)});
    if (input) options.push_back(scratch.write("input", *input));
    return test::run_claret(options);
}

test::Outcome run_vector(const json& vector, const std::vector<std::string>& options) {
    const json& input = vector["input"];
    return run_cases(vector["table"],
                     input.is_null() ? std::nullopt : std::optional(input.get<std::string>()), options);
}

void check_numbers(const json& found, const json& expected, double relative, double absolute) {
    REQUIRE(found.size() == expected.size());
    for (auto entry = expected.begin(); entry != expected.end(); ++entry) {
        const double value = found.is_array() ? found.at(entry - expected.begin()) : found.at(entry.key());
        CHECK(value == Approx(entry->get<double>()).epsilon(relative).margin(absolute));
    }
}

}  // namespace

TEST_CASE("the output is the Perl script's, byte for byte") {
    SHARED_OR_SKIP(path, "specs/cases/vectors.json");
    for (const json& vector : json::parse(test::file_bytes(path))) {
        INFO(vector["name"]);
        const std::string cap = vector["cap"].dump();
        CHECK(run_vector(vector, {"-c", cap}).out == vector["expected_stdout"].get<std::string>());
        const json found = json::parse(run_vector(vector, {"-c", cap, "--format", "json"}).out);
        check_numbers(found["probabilities"], vector["expected_probabilities"], 1e-12, 0);
        check_numbers(found["weights"], vector["expected_weights"], 1e-12, 0);
        CHECK(found["accepted"] == vector["expected_accepted"]);
    }
}

TEST_CASE("boosting gives the reference probabilities") {
    SHARED_OR_SKIP(path, "specs/cases/boost-vectors.json");
    for (const json& vector : json::parse(test::file_bytes(path))) {
        INFO(vector["name"]);
        const json found =
            json::parse(run_vector(vector, {"--boost", vector["method"], "--format", "json"}).out);
        check_numbers(found["probabilities"], vector["expected_probabilities"], 0, 1e-9);
    }
}

TEST_CASE("text cuts names to seven bytes, never cuts numbers, and rounds as printf does") {
    const std::string table = "!,,long event,y\nz + hypothesis,1234.5,1/0.125,-\n\xe9,-0,.5,+1e-999\n";
    const auto block = [](const std::string& weight) {
        return "!      ,       ,long ev     ,y           ,\nz      +\nhypothe," + weight +
               ",1.00000/0.12,0.00000/0.00,\n\xe9      ,0.00000,0.50000/1.00,0.00000/1.00,\n";
    };
    const std::string probabilities =
        "--- Probabilities\nhypothe 1.00000\nz       1.00000\n\xe9       0.00000\n";
    const std::string start = block("1234.50000") + probabilities;
    CHECK(run_cases(table, std::nullopt).out == start);
    CHECK(run_cases(table, "", {"-v"}).out == start + probabilities);
    CHECK(run_cases(table, "long event,0", {"-c", "0.5"}).out ==
          start + "--- Applying event long event, c=0.500000\n" + block("1157.34375") + probabilities);
    CHECK(run_cases(table, "y,0.5\nlong event,1", {"--boost", "exact"}).out ==
          start + "--- Applying event long event, c=1.000000\n--- Applying event y, c=0.500000\n" +
              probabilities);
}

TEST_CASE("a long report comes in pieces of whole lines") {
    cases::Table table{{"x"}, std::vector<cases::Case>(5000, {{"a"}, 2, {{1, 1}}})};
    std::string found, expected = "!      ,       ,x           ,\n";
    for (std::size_t i = 0; i < table.cases.size(); ++i) expected += "a      ,2.00000,1.00000/1.00,\n";
    cases::text_report(table, std::nullopt, [&](std::string_view piece) {
        CHECK(piece.ends_with('\n'));
        CHECK(piece.size() < expected.size());
        found += piece;
    });
    CHECK((found == expected + "--- Probabilities\na       1.00000\n"));
}

TEST_CASE("JSON is one line with full, escaped and sorted names") {
    const auto outcome =
        test::run_claret({"cases", "--format", "json", "-"}, "z\"\\\x1b,1,1\nA long name,3,0\n");
    CHECK(outcome.out ==
          R"({"probabilities":{"A long name":0.75,"z\"\\\u001b":0.25},"weights":[1,3],"accepted":[]})"
          "\n");
    CHECK_THAT(run_cases("a,1,1\ncaf\xe9,1,0", "", {"--format", "json"}).err,
               Contains("table:2") && Contains("UTF-8"));
}

TEST_CASE("files as people save them give the same output") {
    const std::string clean = run_cases("!,,x\na,1,1\nb,2,0\n", "x,0.9\n").out;
    REQUIRE_THAT(clean, Catch::EndsWith("a       0.81818\nb       0.18182\n"));
    const auto [table, input] = GENERATE(Catch::Generators::table<std::string, std::string>({
        {"\xef\xbb\xbf!,,x\r\na,1,1\r\nb,2,0\r\n", "\xef\xbb\xbfx,0.9\r\n"},
        {"# note\r!,,x\ra,1,1\rb,2,0\r", "# note\rx,0.9\r"},
        {"\n,,,\n!,,x,\n \t\n a\v,\t1. , 1 / 1 ,,\n\xef\xbb\xbf"
         "b,+2,0e0\n,,,",
         "\n\nx , 9e-1 ,\n,\n"},
        {"!,,old,names\na,1,1\nb,2,0\n!ignored,too,x",
         "\xff\xfex\0,\0.\0"
         "9\0"s},
    }));
    CHECK(run_cases(table, input).out == clean);
}

TEST_CASE("a bad number is refused wherever it stands") {
    const std::string number = GENERATE("abc", "1x", "0x1", "nan", "inf", "-inf", "1e999", "1e", "+-0", "++1",
                                        ".", "1 0", "1/", "/1", "-/1", "1/1/1", "-0.5", "1/1.5");
    for (const auto& outcome : {run_cases("#\na," + number + ",1", ""), run_cases("#\na,1," + number, ""),
                                run_cases("a,1,1", "\n1," + number)}) {
        CHECK(outcome.status == 1);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, Contains(":2: ") && Contains("'" + number + "'"));
    }
}

TEST_CASE("bad files are refused with the place and the cause") {
    const auto [table, input, message] =
        GENERATE(Catch::Generators::table<std::string, std::string, std::string>({
            {"# only\n!,,x\n", "", "table: the table has no cases"},
            {"a,1,1\nb", "", "table:2: the weight is missing in 'b'"},
            {"a,1,,1", "", "table:1: the cell is missing in 'a,1,,1'"},
            {"a,1,2", "", "table:1: the cell '2' is outside [0, 1]"},
            {"a+,1,1", "", "table:1: an empty hypothesis name in 'a+,1,1'"},
            {"a + b+a,1,1", "", "table:1: the hypothesis 'a' stands twice"},
            {"!,,,y\na,1,1,1", "", "table:1: an empty event name"},
            {"!,,x,x\na,1,1,1", "", "table:1: the event 'x' stands twice"},
            {"a,1,1\n\nb,1,1,0", "", "table:3: 'b,1,1,0' has 2 cells, but the first case has 1"},
            {"a,1,1\n!,,x,y\nb,1,1", "", "table:2: the header '!,,x,y' names 2 events"},
            {"a,1,1", "1,1\nx,1", "input:2: unknown event 'x'"},
            {"a,1,1", "1,0,9", "input:1: '1,0,9' has more than two fields"},
            {"a,1,1", "1", "input:1: the confidence is missing in '1'"},
            {"a,1,1", ",1", "input:1: an empty event name"},
            {"a,1,1", "1,1.01", "input:1: the confidence '1.01' is outside [0, 1]"},
            {"a,1,1", "\x1b[2J,1", "unknown event '\\x1b[2J'"},
            {"a;1;0,5\nb;1;0,25", "", "semicolons"},
            {"a\t1\t1", "", "tabs"},
            {"\"a\",\"1\",\"1\"", "", "quotes"},
            {"My cases\na,1,1", "", "start it with #"},
            {"a,1,1", "My loaf,,\n1,1", "start it with #"},
            {"name,weight,x\na,1,1", "", "must start with !"},
            {"a,1,1\n !,,x", "", "first byte"},
            {"a\0,\0"
             "1\0"s,
             "", "not plain text"},
        }));
    const auto outcome = run_cases(table, input);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains(message));
}

TEST_CASE("boosting refuses a repeated event before it prints anything") {
    const auto outcome = run_cases("a,1,1", "1,1\n#\n1,1", {"--boost", "blend"});
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains("input:3: the event '1' stands twice"));
}

TEST_CASE("bad options are refused by name") {
    const std::vector<std::vector<std::string>> bad{{"-c", "0.6"},    {"-c", "-0.1"},      {"-c", "nan"},
                                                    {"-b", "0x1"},    {"-b", "1.5"},       {"-c"},
                                                    {"--boost", "1"}, {"--format", "xml"}, {"--unheard-of"}};
    for (const auto& options : bad) {
        const auto outcome = run_cases("a,1,1", std::nullopt, options);
        CHECK(outcome.status == 2);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, Contains(options[0]));
    }
    CHECK(test::run_claret({"cases", "-", "-"}, "a,1,1").status == 2);
    CHECK_THAT(test::run_claret({"cases", "absent.csv"}).err, Contains("absent.csv: No such file"));
}
