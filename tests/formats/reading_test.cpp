#include "formats/reading.hpp"

#include <fmt/format.h>

#include <map>

#include "claret/model.hpp"

namespace claret::test {
namespace {

std::string values_of(const std::vector<Attribute>& attributes, std::size_t owner) {
    Texts values;
    for (const Attribute& attribute : attributes) {
        for (const Attribute::Cell& cell : attribute.cells) {
            if (cell.owner != owner) continue;
            const bool is_text = std::holds_alternative<std::string>(cell.value);
            const auto show = [&](const auto& value) {
                return fmt::format("{0}={1}{2}{1}", attribute.name, is_text ? "'" : "", value);
            };
            values.push_back(std::visit(show, cell.value));
        }
    }
    return values.empty() ? "" : fmt::format("{{{}}}", fmt::join(values, " "));
}

}  // namespace

std::string contents(const Pattern& pattern) {
    Texts words;
    for (std::size_t part = 0; part < pattern.part_count(); ++part) {
        words.push_back(pattern.ids()[part] + values_of(pattern.part_attributes(), part));
    }
    if (!pattern.relations().empty()) words.emplace_back("|");
    for (std::size_t index = 0; index < pattern.relations().size(); ++index) {
        const Relation& relation = pattern.relations()[index];
        words.push_back(pattern.ids()[relation.source] + (relation.directed ? '>' : '-') +
                        pattern.ids()[relation.target] + values_of(pattern.relation_attributes(), index));
    }
    return fmt::to_string(fmt::join(words, " "));
}

std::vector<Pattern> read_text_as(std::string_view file_name, std::string_view text,
                                  const ReadOptions& options) {
    const Scratch scratch;
    return read_patterns({scratch.write(file_name, text)}, options);
}

std::string contents_of(std::string_view file_name, std::string_view text) {
    const std::vector<Pattern> patterns = read_text_as(file_name, text);
    REQUIRE(patterns.size() == 1);
    return contents(patterns.front());
}

std::string refusal(std::string_view file_name, std::string_view text) {
    try {
        read_text_as(file_name, text);
    } catch (const InputError& error) {
        CHECK_THAT(error.what(), Contains(std::string(file_name)));
        return error.what();
    }
    return "it was accepted";
}

Texts headings(const std::vector<Pattern>& patterns) {
    Texts lines;
    for (const Pattern& pattern : patterns)
        lines.push_back(fmt::format("{}:{}", pattern.name, fmt::join(pattern.classes, ",")));
    return lines;
}

ReadOptions warning_into(Texts& warnings) {
    return {.warn = [&warnings](std::string_view message) { warnings.emplace_back(message); }};
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

namespace {

constexpr std::string_view bare_json = R"({"nodes": []})";
constexpr std::string_view bare_gxl = R"(<gxl><graph label="6"><node id="a"/></graph></gxl>)";

TEST_CASE("a folder of folders gives classes to the patterns that have none") {
    const Scratch scratch;
    scratch.write("data/top.json", bare_json);
    scratch.write("data/cat/1.JSON", bare_json);
    scratch.write("data/cat/old/2.gxl", bare_gxl);
    scratch.write("data/dog/1.jsonl",
                  R"({"nodes": []} {"nodes": [], "graph": {"class": "wolf", "kind": "k"}})");
    scratch.write("data/dog/2.xml", "<graphml><graph/></graphml>");
    scratch.write("data/dog/settings.xml", "<settings/>");
    scratch.write("data/dog/README.txt", "notes");
    scratch.write("data/dog/._1.jsonl", "a resource fork");
    scratch.write("data/.backup/3.json", bare_json);
    std::filesystem::create_directory_symlink(scratch.path("data"), scratch.path("data/dog/loop"));

    const Texts expected{"cat/1:cat", "cat/old/2:cat", "dog/1#1:dog", "dog/1#2:wolf", "dog/2:dog", "top:"};
    CHECK(headings(read_patterns({scratch.path("data")})) == expected);
    CHECK(headings(read_patterns({scratch.path("data/")})) == expected);
    CHECK(headings(read_patterns({scratch.path("data")}, {.class_attribute = "kind"})) ==
          Texts{"cat/1:", "cat/old/2:", "dog/1#1:", "dog/1#2:k", "dog/2:", "top:"});
}

TEST_CASE("folders given side by side are classes, as they are in their parent") {
    const Scratch scratch;
    for (const char* name : {"train/cat/1.json", "train/dog/1.json", "test/dog/3.json"})
        scratch.write(name, bare_json);
    const auto read = [&](const char* first, const char* second) {
        return headings(read_patterns({scratch.path(first), scratch.path(second)}));
    };
    CHECK(read("train/cat", "train/dog/") == Texts{"cat/1:cat", "dog/1:dog"});
    CHECK(read("train", "test") == Texts{"cat/1:cat", "dog/1:dog", "dog/3:dog"});
    CHECK(read("train/dog", "test/dog") == Texts{"1:", "3:"});

    for (const char* name : {"train/loose.json", "test/loose.json"}) scratch.write(name, bare_json);
    CHECK(read("train", "test") == Texts{"cat/1:cat", "dog/1:dog", "loose:", "dog/3:dog", "loose:"});
}

TEST_CASE("a file of another kind is refused as what it seems to be") {
    const auto [name, text, message] = GENERATE(table<std::string, std::string, std::string>({
        {"a.csv", "smiles,active\nCCO,1\n", "seems to be a table"},
        {"a.sdf", "\n  RDKit  2D\n", "seems to be a file of molecules"},
        {"a.smi", "[Na+].[Cl-] salt\n", "seems to be a file of molecules"},
        {"a.gml", "graph [\n]\n", "a graph in another format"},
        {"a.zip", "PK\3\4", "unpack it"},
        {"a.json", "<graphml/>", "seems to be XML"},
        {"a.txt", "0 1\r\n1 2\r\n", R"(text that starts with "0 1")"},
        {"a.png", std::string("\x89PNG\0", 5), "not text"},
        {"DS_A.txt", "1, 2\n", "one file of a TU data set"},
    }));
    CHECK_THAT(refusal(name, text), Contains("expected patterns as node-link JSON") && Contains(message));
}

TEST_CASE("JSON is read under any name but XML's") {
    CHECK(contents_of(GENERATE("a.csv", "group_A.txt", "a"), R"( [ {"nodes": [{}]}])") == "0");
}

TEST_CASE("a model is refused as data, whatever its name") {
    const Scratch scratch;
    const std::filesystem::path model = scratch.path(GENERATE("m.claret", "m.json"));
    learn(pattern_files({scratch.write("a.json", R"({"nodes": [{}]})")})).save(model);
    CHECK_THROWS_WITH(read_patterns({model}), Contains("this is a Claret model"));
}

TEST_CASE("paths that hold nothing are refused by name") {
    const Scratch scratch;
    scratch.write("data/notes.txt", "");
    CHECK_THROWS_WITH(read_patterns({scratch.path("data")}),
                      Contains("data: the folder holds no pattern files"));
    CHECK_THROWS_WITH(read_patterns({scratch.path("gone.json")}), Contains("gone.json: No such file"));
    for (const char* name : {"a.json", "a.jsonl", "a.graphml", "a.cxl", "a.dat"})
        CHECK_THAT(refusal(name, " \n"), Contains("is empty"));
}

TEST_CASE("a class attribute that no graph has draws a warning") {
    Texts warnings;
    ReadOptions options = warning_into(warnings);
    options.class_attribute = "knid";
    read_text_as("a.json", bare_json, options);
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Contains("\"knid\""));
}

TEST_CASE("a CXL list gives the files and their classes, and nothing else does") {
    const Scratch scratch;
    scratch.write(
        "set/a.gxl",
        R"(<gxl><graph id="G" label="6"><attr name="class"><int>9</int></attr><node id="a"/></graph></gxl>)");
    scratch.write("set/b.gxl", bare_gxl);
    scratch.write("set/unlisted.gxl", bare_gxl);
    const std::string train =
        scratch.write("set/train.cxl", R"(<GraphCollection><grec base="/nowhere" count="7">
        <print file="b.gxl" class="B "/><print file="a.gxl" class="A"/></grec></GraphCollection>)");
    const std::string test = scratch.write("set/test.xml", R"(<GraphCollection><graph file="a.gxl" class="A"/>
        <graph file="a.gxl" class="C"/></GraphCollection>)");

    CHECK(headings(read_patterns({train})) == Texts{"b:B", "a:A"});
    CHECK(contents(read_patterns({train}).back()) == R"("a")");
    CHECK(headings(read_patterns({test})) == Texts{"a:A", "a:C"});
    CHECK(headings(read_patterns({train}, {.class_attribute = "label"})) == Texts{"b:6", "a:6"});
    Texts warnings;
    CHECK(headings(read_patterns({scratch.path("set")}, warning_into(warnings))) ==
          Texts{"a:A", "a:C", "b:B"});
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Contains("unlisted.gxl"));
    const std::filesystem::path unlisted = scratch.path("set/unlisted.gxl");
    CHECK(headings(read_patterns({scratch.write("set/README", "About"), scratch.path("set/a.gxl"),
                                  scratch.path("set/./b.gxl"), test, train, unlisted})) ==
          Texts{"a:A", "a:C", "b:B"});
    CHECK(headings(read_patterns({train, unlisted})) == Texts{"b:B", "a:A", "unlisted:"});

    CHECK_THAT(refusal("a.cxl", "<GraphCollection>\n<print file='gone.gxl'/></GraphCollection>"),
               Contains("line 2: there is no file") && Contains("gone.gxl"));
    CHECK_THAT(refusal("a.cxl", "<GraphCollection><print class='a'/></GraphCollection>"),
               Contains(R"(has no "file")"));
    CHECK_THAT(refusal("a.cxl", "<GraphCollection><print file='a.cxl'/></GraphCollection>"),
               Contains("is a CXL list"));
}

TEST_CASE("files of different formats keep their order, and must agree on types") {
    const Scratch scratch;
    const std::string json = scratch.write("j.json", R"({"nodes": [{"w": 1}]})");
    const std::string xml = scratch.write("x.data", bare_gxl);
    CHECK(headings(read_patterns({json, xml, xml, json})) == Texts{"j:", "x:", "x:", "j:"});
    const std::string text = scratch.write(
        "t.gxl", "<gxl><graph><node id='a'><attr name='w'><string>big</string></attr></node></graph></gxl>");
    CHECK_THROWS_WITH(read_patterns({json, text}),
                      Contains("t.gxl") && Contains("j.json") && Contains("\"w\""));
}

TEST_CASE("real data sets read as their published JSON copies do") {
    SHARED_OR_SKIP(data, "data");
    const auto [original, copy] =
        GENERATE(table<std::string, std::string>({{"gxl/letter/letter.cxl", "letter-high"},
                                                  {"gxl/grec/grec.cxl", "grec"},
                                                  {"gxl/aids/aids.cxl", "aids"},
                                                  {"tu/MUTAG", "mutag"}}));
    std::map<std::string, Pattern> known;
    for (Pattern& pattern : read_patterns({data / "sets" / copy})) known[pattern.name] = pattern;
    const std::vector<Pattern> patterns = read_patterns({data / "formats" / original});
    REQUIRE(patterns.size() >= 10);
    for (const Pattern& pattern : patterns) {
        CHECK(pattern.classes == known.at(pattern.name).classes);
        CHECK(contents(pattern) == contents(known.at(pattern.name)));
    }
}

TEST_CASE("files from real tools have the published numbers of parts and relations") {
    SHARED_OR_SKIP(folder, "data/formats");
    const auto [file, parts, relations] = GENERATE(
        table<std::string, std::size_t, std::size_t>({{"graphml/defaults-multigraph.graphml", 6, 9},
                                                      {"graphml/gephi-miserables.graphml", 77, 254},
                                                      {"graphml/igraph-pathway.graphml", 26, 10},
                                                      {"graphml/networkx-osmnx.graphml", 1, 0},
                                                      {"graphml/networkx-path.graphml", 4, 3},
                                                      {"graphml/yed-shopping-cart.graphml", 8, 12},
                                                      {"node-link/gabriel-edges.json", 15, 25},
                                                      {"node-link/gabriel-links.json", 15, 25},
                                                      {"node-link/miserables-positional.json", 77, 254},
                                                      {"node-link/petri-net.json", 21, 27},
                                                      {"node-link/sensor-network.json", 10, 10}}));
    const std::vector<Pattern> patterns = read_patterns({folder / file});
    REQUIRE(patterns.size() == 1);
    CHECK(patterns[0].part_count() == parts);
    CHECK(patterns[0].relations().size() == relations);
}

}  // namespace
}  // namespace claret::test
