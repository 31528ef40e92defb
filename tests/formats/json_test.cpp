
#include "formats/json_records.hpp"
#include "formats/reading.hpp"

namespace claret::test {
namespace {

std::string parsed(std::string_view json) {
    return contents(parse_pattern(json));
}

std::string with_edges(std::string_view flags, std::string_view edges) {
    return parsed("{" + std::string(flags) + R"("nodes": [{"id": 0}, {"id": 1}], "edges": [)" +
                  std::string(edges) + "]}");
}

TEST_CASE("JSON: unusual patterns are kept whole") {
    CHECK(parsed(R"({"nodes": []})").empty());
    CHECK(parsed(R"({"nodes": [{"id": "alone"}], "links": [], "edges": null})") == R"("alone")");
    CHECK(with_edges("", R"({"source": 0, "target": 0, "w": 2})") == "0 1 | 0-0{w=2}");
    CHECK(with_edges(R"("directed": true,)", R"({"source": 1, "target": 0})") == "0 1 | 1>0");
    CHECK(parsed(R"({"links": [{"target": 0, "source": 1}], "edges": [], "nodes": [{}, {}]})") ==
          "0 1 | 1-0");
}

TEST_CASE("JSON: repeated edges follow networkx") {
    const std::string twice =
        R"({"source": 0, "target": 1, "key": 0, "a": 1, "b": 1}, {"source": 1, "target": 0, "key": 1, "a": 2})";
    CHECK(with_edges("", twice) == "0 1 | 0-1{a=1 b=1} 1-0{a=2}");
    CHECK(with_edges(R"("multigraph": false,)", twice) == "0 1 | 0-1{a=2 b=1 key=1}");
    CHECK(with_edges(R"("multigraph": false, "directed": true,)", twice) ==
          "0 1 | 0>1{a=1 b=1 key=0} 1>0{a=2 key=1}");
    CHECK(with_edges("", R"({"source": 0, "target": 1}, {"source": 0, "target": 1})") == "0 1 | 0-1 0-1");
    CHECK(with_edges(
              "",
              R"({"source": 0, "target": 1, "key": "k"}, {"source": 1, "target": 0, "key": "k", "a": 2})") ==
          "0 1 | 0-1{a=2}");
}

TEST_CASE("JSON: ids of any type come back as they were written") {
    CHECK(
        parsed(
            R"({"nodes": [{"id": 1}, {"id": "1"}, {"id": [1, [2.0, "é"]]}, {"id": 2.0}, {"id": true}, {"id": null}, {"id": {"a": -1}}],
        "edges": [{"source": "1", "target": 1.0}, {"source": [1,[2,"\u00e9"]], "target": 2}, {"source": null, "target": {"a": -1}}]})") ==
        R"(1 "1" [1,[2.0,"é"]] 2.0 true null {"a":-1} | "1"-1 [1,[2.0,"é"]]-2.0 null-{"a":-1})");
    CHECK(
        parsed(
            R"({"nodes": [{"id": 9007199254740992}, {"id": 9007199254740993}, {"id": 100000000000000000000001},
        {"id": 100000000000000000000002}], "edges": [{"source": 9007199254740993, "target": 100000000000000000000001}]})") ==
        "9007199254740992 9007199254740993 100000000000000000000001 100000000000000000000002 | "
        "9007199254740993-100000000000000000000001");
    CHECK(with_edges("", R"({"source": 0.0, "target": 1.0})") == "0 1 | 0-1");
    CHECK(
        parsed(
            R"({"nodes": [{"id": 0}, {"id": 2}, {"id": 1}, {}], "links": [{"source": 1, "target": 0}, {"source": 3, "target": 2}]})") ==
        "0 2 1 3 | 1-0 3-2");
}

TEST_CASE("JSON: networkx 1.x wrote positions as edge ends") {
    CHECK(parsed(R"({"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0}]})") ==
          R"("a" "b" | "b"-"a")");
    CHECK(parsed(R"({"nodes": [{"id": 10}, {"id": 20}], "links": [{"source": 1, "target": 0}]})") ==
          "10 20 | 20-10");
    const Pattern old = parse_pattern(
        R"({"graph": [["name", "n"], ["class", "c"]], "nodes": [{"id": 1}, {"id": 0}, {"id": 2}],
        "links": [{"source": 0, "target": 2}]})");
    CHECK(contents(old) == "1 0 2 | 1-2");
    CHECK(headings({old}) == Texts{"n:c"});
}

TEST_CASE("JSON: every other member is an attribute") {
    CHECK(
        parsed(
            R"({"nodes": [{"n": -1.5e2, "s": "7", "b": true, "l": [1, null, [2]], "o": {"p": {"q": ""}}, "e": [], "m": null}]})") ==
        "0{b=true l[0]=1 l[2][0]=2 n=-150 o.p.q='' s='7'}");
    CHECK(parsed(R"({"nodes": [{"a": NaN, "b": [Infinity, -Infinity, 3], "NaN": "\\", "c": "\" NaN"}]})") ==
          R"(0{NaN='\' b[2]=3 c='" NaN'})");
    CHECK(parsed(R"({"nodes": [{"pos": [1, 2]}, {"pos": [1, NaN, 3]}, {"x": 5, "pos": [1, 2]}]})") ==
          "0{x=1 y=2} 1{x=1 z=3} 2{pos[0]=1 pos[1]=2 x=5}");
}

TEST_CASE("JSON: digits in quotes are a category, except in a position") {
    Texts warnings;
    const std::string line = R"({"nodes": [{"x": "0.5", "y": " 2", "code": "7", "w": "1.5"}]})";
    CHECK(contents(read_text_as("f.json", line + line, warning_into(warnings)).at(0)) ==
          "0{code='7' w='1.5' x=0.5 y=2}");
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Contains(R"(attribute "w" is text)"));
    CHECK(parsed(R"({"nodes": [{"pos": ["1", " 2.5"]}, {"pos": ["noun", "3"]}]})") ==
          "0{x=1 y=2.5} 1{pos[0]='noun' pos[1]='3'}");
    CHECK_THAT(refusal("f.json", R"({"nodes": [{"x": "0,5"}]})"), Contains("decimal point"));
}

TEST_CASE("JSON: names and classes") {
    const std::string lines = R"({"nodes": [], "graph": {"name": 7, "class": 1.0, "kind": "k"}}
        {"nodes": [], "graph": {"class": ["b", " a", "b", null]}}
        {"nodes": [], "graph": {"class": NaN, "name": ""}}
        {"nodes": [], "name": "beside", "class": true})";
    CHECK(headings(read_text_as("f.jsonl", lines)) == Texts{"7:1", "f#2:a,b", "f#3:", "beside:true"});
    CHECK(headings(read_text_as("f.jsonl", lines, {.class_attribute = "kind"})) ==
          Texts{"7:k", "f#2:", "f#3:", "beside:"});
    CHECK(headings(read_text_as("only.json", R"({"nodes": []})")) == Texts{"only:"});
}

TEST_CASE("JSON: objects, arrays and lines, however they are saved") {
    const std::string a = R"({"nodes": [{"id": "}\"["}]})", b = "{\r\n \"nodes\": [\r\n{\"id\": 2}\r\n]\r\n}",
                      mark = "\xef\xbb\xbf";
    const std::string text =
        GENERATE_REF(a + "\n" + b, a + "\r\n\r\n" + b + "\r\n", a + "\r" + b, "[\n" + a + ",\n" + b + "\n]",
                     mark + a + "\n" + mark + b, "[" + a + "][" + b + "]");
    const std::vector<Pattern> patterns = read_text_as("f.json", text);
    REQUIRE(patterns.size() == 2);
    CHECK(contents(patterns[0]) + contents(patterns[1]) == R"("}\"["2)");

    JsonRecords cutter("f");
    std::vector<JsonRecord> records;
    for (const char& byte : text) cutter.feed({&byte, 1}, records);
    REQUIRE(records.size() == 2);
    CHECK(records[0].text == a);
    CHECK(records[1].text == b);
}

TEST_CASE("JSON: UTF-16 and an empty array are read") {
    std::string wide = "\xff\xfe";
    for (const char letter : std::string_view(R"({"nodes": [{"id": 4}]})")) wide += {letter, '\0'};
    CHECK(contents_of("f.json", wide) == "4");
    CHECK(read_text_as("f.json", "[]").empty());
}

TEST_CASE("JSON: a long file arrives in order and in batches, and a fault keeps its line") {
    const std::string lines = repeated(R"({"nodes": [{"id": ")" + std::string(1000, 'a') + "\"}]}\n", 3000);
    const Scratch scratch;
    std::size_t batches = 0, count = 0, misplaced = 0;
    pattern_files({scratch.write("f.jsonl", lines)})([&](std::span<Pattern> batch) {
        ++batches;
        for (const Pattern& pattern : batch)
            misplaced += pattern.name != "f#" + std::to_string(++count) ? 1 : 0;
    });
    CHECK(count == 3000);
    CHECK(misplaced == 0);
    CHECK(batches > 1);
    CHECK_THAT(refusal("f.jsonl", lines + "{\"nodes\": 1}\n" + lines + "?"),
               Contains("line 3001: \"nodes\" must be"));
}

TEST_CASE("JSON: bad input is refused with its place and cause") {
    const std::string good = "{\"nodes\": [{\"w\": 1}]}\n";
    const auto [text, message] = GENERATE_REF(table<std::string, std::string>({
        {good + "{\"nodes\": [\n" + good, "line 2: malformed JSON"},
        {"{\"nodes\": [{}\n" + good + good, "line 1: malformed JSON"},
        {"{\"nodes\": [{\"id\": \"a\n" + good, "line 1: malformed JSON"},
        {"{\n\"nodes\": [],\n}", "line 3: malformed JSON in the pattern from line 1"},
        {"{\"nodes\": [", "line 1: malformed JSON"},
        {"[" + good, "the array of patterns is not closed"},
        {"[" + good + good + "]", "line 2: malformed JSON: expected ',' or ']'"},
        {"[1]", "expected a pattern"},
        {"{\"nodes\": [{\"id\": \"caf\xe9\"}]}", "not UTF-8"},
        {R"({"nodes": [{"w": 1e999}]})", "number overflow"},
        {R"({"nodes": [{"x": 1e200}]})", "coordinates are limited"},
        {R"({"vertices": []})", R"(needs "nodes" or "strokes")"},
        {R"({"nodes": [1, 2]})", R"("nodes" must be a list of objects)"},
        {R"({"nodes": [], "edges": {}})", R"("edges" must be a list of objects)"},
        {R"({"nodes": [{}], "edges": [{"source": 0, "target": 0}], "edges": []})", R"("edges" twice)"},
        {R"({"nodes": [{}], "adjacency": [[{"id": 0}]]})", R"(a list "adjacency")"},
        {R"({"nodes": [{}], "edges": [{"source": 0}]})", R"(relation 1 has no "target")"},
        {R"({"nodes": [{}], "edges": [{"source": 0, "target": 0}], "links": [{}]})", "they differ"},
        {R"({"nodes": [{}], "directed": "yes", "edges": [{"source": 0, "target": 0}]})", "true or false"},
        {R"({"graph": {"name": "n"}, "nodes": [{"id": 0}], "edges": [{"source": 0, "target": 1}]})",
         R"(line 1 (pattern "n"): the target of relation 1 is the unknown part 1)"},
        {R"({"nodes": [{"id": "0"}], "links": [{"source": 0, "target": 0}]})", "the unknown part 0"},
        {R"({"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 0, "target": 1}]})", "the unknown part 0"},
        {R"({"nodes": [{"id": 0}, {"id": 0}]})", "the id 0 is used by two parts"},
        {R"({"nodes": [{"id": 5}, {"id": 5.0}]})", "the id 5 is used by two parts"},
        {R"({"nodes": [{"w": 1}, {"w": "1"}]})",
         R"(attribute "w" is a number (1) in one place and text ("1"))"},
        {good + R"({"nodes": [{"w": "heavy"}]})",
         R"(line 2 (pattern "f#2"): attribute "w" is text ("heavy") here)"},
        {R"({"nodes": [], "graph": {"class": {"a": 1}}})", "a class must be text or a number"},
        {R"({"strokes": [[[0, 5, 9, 9], [0, 7, 2, 1]]]})", "could hold points or Quick Draw's"},
        {R"({"drawing": [[[0, 5, 9], [0, 7]]]})", "as many y as x"},
        {R"({"strokes": [[1, 2]]})", "each a list of [x, y] points"},
        {R"({"nodes": [{"a": )" + repeated("[", 200), "nested more than 100 deep"},
        {R"({"nodes": [{")" + repeated("a", 1001) + R"(": 1}]})", "more than 1000 bytes"},
        {R"({"nodes": [{"a": [)" + repeated("0,", 10'000) + "0]}]}", "more than 10000 attributes"},
    }));
    CHECK_THAT(refusal("f.json", text), Contains(message));
}

TEST_CASE("strokes become evenly spaced points in a unit box") {
    const Pattern line =
        parse_pattern(R"({"graph": {"class": "I"}, "strokes": [[[100, 7], [101, 7], [101, 7], [148, 7]]]})");
    CHECK(line.classes == Texts{"I"});
    REQUIRE(line.part_count() == 25);
    CHECK(line.relations().size() == 24);
    CHECK_FALSE(line.relations()[0].directed);
    for (std::size_t part = 0; part < 25; ++part) {
        CHECK(std::get<double>(line.part_attributes().at(0).cells[part].value) ==
              Approx(part / 24.0 - 0.5).margin(1e-12));
        CHECK(std::get<double>(line.part_attributes().at(1).cells[part].value) == 0);
    }
}

TEST_CASE("strokes do not depend on order, direction, place, size or timing") {
    const std::string cross = parsed(R"({"strokes": [[[0, 2], [4, 2]], [[2, 0], [3, 1], [2, 4]]]})");
    CHECK(parsed(R"({"strokes": [[[2, 4], [3, 1], [2, 0]], [[4, 2], [0, 2]]]})") == cross);
    CHECK(parsed(R"({"strokes": [[[100, 4], [108, 4]], [[104, 0], [106, 2], [104, 8]]]})") == cross);
    CHECK(parsed(R"({"strokes": [[], [[0, 2, 10], [NaN, 9], [4, 2, 20]], [[2, 0], [3, 1], [2, 4]]]})") ==
          cross);
}

TEST_CASE("Quick Draw's strokes list all x and then all y") {
    const std::string hook = parsed(R"({"strokes": [[[0, 1], [5, 7]], [[2, 3], [9, 4], [6, 8]], [[4, 0]]]})");
    const std::string axes = "[[[0, 5], [1, 7]], [[2, 9, 6], [3, 4, 8]], [[4], [0]]]";
    const std::string line =
        R"({"key_id": "58", "word": "hook", "countrycode": "AE", "drawing": )" + axes + "}";
    CHECK(parsed(line) == hook);
    CHECK(headings({parse_pattern(line)}) == Texts{"58:hook"});
    CHECK(headings({parse_pattern(line, {.class_attribute = "countrycode"})}) == Texts{"58:AE"});
    CHECK(parsed(R"({"strokes": )" + axes + "}") == hook);

    const std::string slope = parsed(R"({"strokes": [[[0, 1], [5, 7]]]})");
    CHECK(parsed(R"({"drawing": [[[0, 5], [1, 7], [0, 30]], []]})") == slope);
    CHECK(parsed(R"({"strokes": [[[0, 1, 0], [5, 7, 30]]]})") == slope);
    CHECK(parsed(R"({"strokes": [[[0, 0, 0, 0, 0, 0, 0, 5], [1, 1, 1, 1, 1, 1, 1, 7]]]})") == slope);
}

TEST_CASE("strokes that are empty, dots or huge give finite points") {
    CHECK(parsed(R"({"strokes": []})").empty());
    CHECK(parsed(R"({"strokes": [[[3, 3], [3, 3]]]})") == "0{x=0 y=0}");
    CHECK(parsed(R"({"strokes": [[[0, 0]], [[2, 0]]]})") == "0{x=-0.5 y=0} 1{x=0.5 y=0}");
    CHECK(parse_pattern(R"({"strokes": [[[-1e308, 0], [1e308, 0]]]})").part_attributes().at(0).cells.size() ==
          25);
}

}  // namespace
}  // namespace claret::test
