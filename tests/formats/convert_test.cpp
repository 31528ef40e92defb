#include <algorithm>
#include <cmath>
#include <random>

#include "claret/write.hpp"
#include "formats/reading.hpp"
#include "support/text.hpp"

namespace claret::test {
namespace {

class RandomPatterns {
public:
    /// GraphML has only text for ids, and node-link JSON only one direction for a graph.
    RandomPatterns(unsigned seed, bool for_graphml) : random_(seed), for_graphml_(for_graphml) {}

    Pattern next() {
        PatternBuilder builder;
        const std::size_t parts = below(7);
        for (std::size_t i = 0; i < parts; ++i) {
            const Texts ids{json_string(text() + std::to_string(i)), std::to_string(9 - i),
                            "[" + std::to_string(i) + ",\"a\"]"};
            const std::uint32_t part = builder.add_part(ids[for_graphml_ ? 0 : below(3)]);
            for (const auto& [name, value] : values()) builder.set_part_attribute(part, name, value);
        }
        const bool directed = below(2) == 0;
        for (std::size_t left = below(2 * parts + 1); left > 0; --left) {
            const std::uint32_t source = below(parts), target = below(parts);
            const std::uint32_t relation =
                builder.add_relation(source, target, for_graphml_ ? below(2) == 0 : directed);
            for (const auto& [name, value] : values()) builder.set_relation_attribute(relation, name, value);
        }
        Pattern pattern = std::move(builder).build();
        pattern.name = "n" + text();
        for (const char* label : {"01", "1.0", "a<b", "é"}) {
            if (below(3) == 0) pattern.classes.emplace_back(label);
        }
        return pattern;
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    std::string text() {
        static const Texts awkward{"",    " ",         " pad ", "1.5",
                                   "007", "NaN",       "true",  "<a href='x'>&amp;\"",
                                   "]]>", "a\r\nb\tc", "\\",    "雪"};
        return awkward[below(awkward.size())];
    }

    std::vector<std::pair<std::string, Value>> values() {
        const double real =
            std::ldexp(static_cast<double>(random_()) - 2e9, static_cast<int>(below(400)) - 200);
        std::vector<std::pair<std::string, Value>> all{
            {"x", real},
            {"pos[0]", static_cast<double>(below(5))},
            {"class", text()},
            {"name", text()},
            {"code", std::to_string(below(3)) + ".5"},
            {"a \"<&>\n", below(2) == 0},
            {"mixed", below(2) == 0 ? Value(true) : Value(text())}};
        std::erase_if(all, [&](const auto& /*value*/) { return below(3) == 0; });
        return all;
    }

    std::mt19937 random_;
    bool for_graphml_;
};

PatternSource source_of(const std::vector<Pattern>& patterns) {
    return [&patterns](const PatternSink& sink) {
        for (Pattern pattern : patterns) sink({&pattern, 1});
    };
}

TEST_CASE("random patterns survive writing and reading back") {
    const std::string ending =
        GENERATE(".json", ".jsonl", ".graphml", ".json.gz", ".jsonl.gz", ".graphml.gz");
    const Scratch scratch;
    for (const unsigned count : {1, 2, 150}) {
        RandomPatterns random(count + ending.size(), ending.starts_with(".graphml"));
        std::vector<Pattern> patterns;
        while (patterns.size() < count) patterns.push_back(random.next());
        const std::string path = scratch.path("out" + ending);
        CHECK(write_patterns(source_of(patterns), path) == count);
        CHECK(file_bytes(path).starts_with("\x1f\x8b") == ending.ends_with(".gz"));

        const std::vector<Pattern> back = read_patterns({path});
        REQUIRE(headings(back) == headings(patterns));
        for (std::size_t i = 0; i < count; ++i) REQUIRE(contents(back[i]) == contents(patterns[i]));
    }
}

TEST_CASE("convert writes node-link JSON as networkx expects it") {
    const Outcome outcome = run_claret({"convert", "-", "-o", "-", "--class-from", "kind"}, R"(<graphml>
        <key id="id" attr.type="int"/><key id="kind" for="graph"/><graph edgedefault="directed"><data key="kind">k</data>
        <node id="a"><data key="id">5</data></node><node id="b"/>
        <edge source="a" target="b"/><edge source="a" target="b" directed="false"/></graph></graphml>)");
    CHECK(outcome.status == 0);
    CHECK(
        outcome.out ==
        R"({"graph":{"name":"input","class":"k"},"directed":true,"multigraph":true,"nodes":[{"id":"a","id_":5},{"id":"b"}],)"
        R"("edges":[{"source":"a","target":"b"},{"source":"a","target":"b"},{"source":"b","target":"a"}]})"
        "\n");
    CHECK_THAT(outcome.err, Contains("claret: warning: ") && Contains(R"(written as "id_")"));
    CHECK(run_claret({"convert", "-", "-o", "-"}, "").out.empty());
}

TEST_CASE("convert keeps 1 and \"1\" apart in GraphML") {
    const Scratch scratch;
    const std::string out = scratch.path("a b.graphml");
    REQUIRE(run_claret({"convert", "-", "-o", out},
                       R"({"nodes": [{"id": 1}, {"id": "1"}], "edges": [{"source": "1", "target": 1}]})")
                .status == 0);
    CHECK(contents(read_patterns({out}).at(0)) == R"("1" "\"1\"" | "\"1\""-"1")");
}

TEST_CASE("convert leaves the old file alone when anything goes wrong") {
    const Scratch scratch;
    const std::string old = R"({"nodes": []})", json = scratch.write("data/a.json", old),
                      xml = scratch.write("b.graphml", "old");
    const auto fails = [&](const Texts& arguments, std::string_view input, int status,
                           const std::string& cause) {
        const Outcome outcome = run_claret(arguments, input);
        CHECK(outcome.status == status);
        CHECK_THAT(outcome.err, Contains(cause));
        CHECK(file_bytes(json) == old);
        CHECK(file_bytes(xml) == "old");
    };
    fails({"convert", "-", "-o", json}, old + "\n{", 1, "standard input: line 2: malformed JSON");
    fails({"convert", "-", "-o", xml}, R"({"nodes": [{"s": "a\u0000b"}]})", 1, "XML cannot hold");
    fails({"convert", json, "-o", json}, "", 2, "is an input too");
    fails({"convert", scratch.path("data"), "-o", json}, "", 2, "is an input too");
    fails({"convert", scratch.write("l.cxl", "<GraphCollection><print file='b.graphml'/></GraphCollection>"),
           "-o", xml},
          "", 2, "is an input too");
    fails({"convert", json, "-o", scratch.path("a.csv")}, "", 2, "must end in");
    fails({"convert", json, "-o", scratch.path("gone/a.json")}, "", 1, "cannot write");
}

}  // namespace
}  // namespace claret::test
