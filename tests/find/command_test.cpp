#include <nlohmann/json.hpp>
#include <set>

#include "harness.hpp"

using namespace claret::test;

namespace {

constexpr std::string_view bond =
    R"({"graph":{"name":"=C,O","class":"carbonyl"},"nodes":[{"id":"c","e":"C"},{"id":"o","e":"O"}],"edges":[{"source":"c","target":"o"}]})";
constexpr std::string_view two_scenes =
    R"({"graph":{"name":"gas"},"nodes":[{"id":1,"e":"O"},{"id":"1","e":"C"},{"id":3,"e":"O"}],"edges":[{"source":1,"target":"1"},{"source":3,"target":"1"}]})"
    "\n"
    R"({"graph":{"name":"no\u001bthing"},"nodes":[],"edges":[]})";

}  // namespace

TEST_CASE("every symbol of the schematic is found once") {
    const bool invariant = GENERATE(false, true);
    std::vector<std::string> arguments{"find", project_file("patterns/symbols"),
                                       project_file("patterns/schematic.json"), "--format", "jsonl"};
    if (invariant) arguments.insert(arguments.end(), {"--invariant", "rotation,scale,mirror"});
    const Outcome outcome = run_claret(arguments);
    REQUIRE(outcome.status == 0);
    const nlohmann::json answer = nlohmann::json::parse(outcome.out);
    std::multiset<std::string> found;
    for (const auto& occurrence : answer.at("occurrences")) {
        // The schematic's ids start with the designator of their component.
        std::set<std::string> designators;
        for (const auto& pair : occurrence.at("mapping")) {
            const std::string id = pair.at("unknown");
            designators.insert(id.substr(0, id.find('.')));
        }
        for (const std::string& designator : designators)
            found.insert(designator + " " + occurrence.at("class").get<std::string>());
    }
    CHECK(found == std::multiset<std::string>{"E1 antenna", "L1 inductor", "C1 capacitor", "D1 diode",
                                              "R1 resistor", "R2 resistor", "U1 amplifier", "C2 capacitor",
                                              "LS1 speaker", "G1 ground", "G2 ground"});
    arguments.insert(arguments.end(), {"--threads", "1"});
    CHECK(run_claret(arguments).out == outcome.out);
}

TEST_CASE("find writes each format, from patterns and from a model") {
    const Scratch scratch;
    const std::string patterns = scratch.write("bond.json", bond), model = scratch.path("bond.claret");
    REQUIRE(run_claret({"learn", patterns, "-o", model}).status == 0);
    for (const std::string& database : {patterns, model}) {
        const auto written_as = [&](const std::string& format) {
            return run_claret({"find", database, "-", "--exact", "--format", format}, two_scenes).out;
        };
        CHECK(written_as("table") ==
              "gas: 2 occurrences\n"
              "    =C,O (carbonyl)  score 1.00  c=1 o=1\n"
              "    =C,O (carbonyl)  score 1.00  c=1 o=3\n"
              "no\\x1bthing: 0 occurrences\n");
        CHECK(
            written_as("csv").starts_with("name,pattern,class,score,mapping,truncated\n"
                                          "gas,\"'=C,O\",carbonyl,1,c=1 o=1,false\n"));
        CHECK(written_as("jsonl") ==
              R"({"name":"gas","occurrences":[{"pattern":"=C,O","class":"carbonyl","score":1,"mapping":)"
              R"([{"learned":"c","unknown":"1"},{"learned":"o","unknown":1}]},)"
              R"({"pattern":"=C,O","class":"carbonyl","score":1,"mapping":)"
              R"([{"learned":"c","unknown":"1"},{"learned":"o","unknown":3}]}]})"
              "\n"
              R"({"name":"no\u001bthing","occurrences":[]})"
              "\n");
    }
    CHECK(run_claret({"find", model, patterns, "--invariant", "scale"}).status == 2);
}

TEST_CASE("find names an attribute whose type differs from the learned one") {
    const Scratch scratch;
    const Outcome outcome =
        run_claret({"find", scratch.write("bond.json", bond),
                    scratch.write("scene.json", R"({"nodes":[{"id":0,"e":6}],"edges":[]})")});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Catch::Contains("scene.json") && Catch::Contains("\"e\""));
}
