#include "claret/features.hpp"

#include <bitset>
#include <set>
#include <sstream>

#include "claret/cases.hpp"
#include "claret/maxent.hpp"
#include "claret/read.hpp"
#include "features/neighbourhood_words.hpp"
#include "matcher/sketches.hpp"
#include "model/model_parts.hpp"

namespace claret::test {
namespace {

using Words = std::vector<std::string>;

Words pieces_of(const std::string& text, char separator) {
    Words pieces;
    std::istringstream stream(text);
    for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
    return pieces;
}

/// A test on the way down a tree. An empty attribute extends the chain.
struct Step {
    Scope scope = part_scope;
    std::string attribute{};
    Value value = 0.0;
    bool passed = true;
};

/// The description of the partition that these steps lead to.
std::string described(const Model& model, const std::vector<Step>& steps) {
    std::vector<Node> tree(2);  // the constant partition and the root
    std::uint32_t at = 1;
    for (const Step& step : steps) {
        Node node{.child = static_cast<std::uint32_t>(tree.size()), .kind = Node::extension};
        if (!step.attribute.empty()) {
            const auto& columns = model.parts().columns[step.scope];
            const auto column = std::ranges::find(columns, step.attribute, &Column::name);
            REQUIRE(column != columns.end());
            node.scope = step.scope;
            node.column = column - columns.begin();
            node.kind = column->categorical ? Node::equal : Node::at_most;
            node.value = column->categorical
                             ? std::ranges::find(column->categories, category_of(step.value)) -
                                   column->categories.begin()
                             : std::get<double>(step.value);
        }
        tree[at] = node;
        tree.resize(tree.size() + (step.attribute.empty() ? 1 : 2));
        at = node.child + (step.passed ? 0 : 1);
    }
    Sections sections = model.parts().sections;
    sections.put("nodes", tree);
    sections.put("roots", std::vector<std::uint32_t>{1});
    sections.put("signature starts", std::vector<std::uint32_t>(1, tree.size()));
    return Model(std::make_shared<const ModelParts>(std::move(sections))).describe(at);
}

/// The descriptions of the pattern's signatures of one depth.
std::set<std::string> neighbourhoods(const Model& model, const Sketch& sketch, int depth) {
    const Partitions& partitions = model.parts().partitions;
    REQUIRE(depth < partitions.signature_depths());
    std::set<std::string> found;
    for (const auto [partition, chains] : model.counts(sketch.pattern())) {
        if (partition >= partitions.first_signature(depth) &&
            partition < partitions.first_signature(depth + 1))
            found.insert(model.describe(partition));
    }
    return found;
}

/// The words for each part at depth 2, which a model has only if learning chooses so.
std::set<std::string> deep_neighbourhoods(const Sketch& sketch) {
    const Model model = learn_sketches({sketch});
    const Pattern pattern = sketch.pattern();
    NeighbourhoodWords words(pattern, model.parts().settings.schema, 3);
    std::set<std::string> found;
    for (std::uint32_t part = 0; part < pattern.part_count(); ++part) found.insert(words.of(part, 2));
    return found;
}

std::string table_of(const Model& model, std::span<const Feature> features, const Sketches& sketches,
                     FeatureFormat format) {
    const auto source = [&](const PatternSink& sink) {
        for (const Sketch& sketch : sketches) {
            Pattern pattern = sketch.pattern();
            sink({&pattern, 1});
        }
    };
    std::string text;
    write_features(model, features, source, format, [&](std::string_view piece) { text += piece; });
    return text;
}

TEST_CASE("a chain is described by its tests, merged and in place") {
    using namespace std::string_literals;
    Sketch molecule{{{{"symbol", "C"s}, {"mass", 0.5}, {"charge", 1.0}},
                     {{"symbol", "N"s}, {"mass", 1.5}},
                     {{"symbol", "O"s}, {"mass", 2.0}}},
                    {{0, 1, false, {{"valence", 1.0}}}, {1, 2, false, {{"valence", 3.0}}}}};
    const Model model = learn_sketches({molecule});
    const Step extend;
    CHECK(described(model, {}) == "any");
    CHECK(described(model, {extend, extend}) == "any -- any -- any");
    CHECK(described(model, {{part_scope, "symbol", "C"s, false},
                            {part_scope, "symbol", "N"s},
                            extend,
                            {relation_scope, "valence", 1.4, false},
                            {part_scope, "symbol", "O"s},
                            {relation_scope, "valence", 2.6}}) == "symbol=N -[valence=2]- symbol=O");
    CHECK(described(model, {{part_scope, "symbol", "O"s, false}, {part_scope, "symbol", "C"s, false}}) ==
          "symbol!=C/O");
    CHECK(described(model, {{part_scope, "mass", 1.9}, {part_scope, "mass", 1.23456}}) == "mass<=1.23");
    CHECK(described(model, {{part_scope, "mass", 1.00012, false}, {part_scope, "mass", 1.00031}}) ==
          "mass=1.0001..1.0003");
    CHECK(described(model, {{part_scope, "mass", 123456.7, false}}) == "mass>123457");
    CHECK(described(model, {{part_scope, "charge", -0.5, false}}) == "charge>=0 or missing");
    CHECK(described(model, {{part_scope, "degree", 1.5, false},
                            {part_scope, "degree", 4.2},
                            {part_scope, "ring", 8.5, false}}) == "degree=2..4 & ring=none");
    CHECK(described(model, {{part_scope, "degree", 0.5, false},
                            extend,
                            {part_scope, "degree", 2.5},
                            {part_scope, "mass", 1.0},
                            extend}) == "any -- (mass<=1 & degree=2) -- any");
    CHECK_THROWS_AS(model.describe(model.summary().partitions), std::out_of_range);

    molecule.links[0].directed = true;
    CHECK(described(learn_sketches({molecule}), {extend, {part_scope, "degree", 0.5}}) == "any --> degree=0");
}

TEST_CASE("a signature is described by its neighbourhood, whatever the order of parts") {
    Sketch branched = word("aba");
    branched.parts.push_back({{"letter", std::string("c")}});
    branched.links.insert(branched.links.end(), {{1, 3}, {3, 3}});
    Random random(1, 0);
    for (int round = 0; round < 3; ++round) {
        const Model model = learn_sketches({branched.renumbered(random)});
        CHECK(neighbourhoods(model, word("az"), 0) ==
              std::set<std::string>{"depth 0: letter=a", "depth 0: another neighbourhood"});
        CHECK(deep_neighbourhoods(branched.renumbered(random)) ==
              std::set<std::string>{"letter=a {-- letter=b {-- letter=a | -- letter=c}}",
                                    "letter=b {2x -- letter=a | -- letter=c {-- itself}}",
                                    "letter=c {-- itself | -- letter=b {2x -- letter=a}}"});
    }
    Sketch arrow = word("ab");
    arrow.links[0].directed = true;
    CHECK(deep_neighbourhoods(arrow) ==
          std::set<std::string>{"letter=a {--> letter=b}", "letter=b {<-- letter=a}"});
    arrow.links.clear();
    CHECK(deep_neighbourhoods(arrow).contains("letter=a {no relations}"));

    Sketch hub = word("abcdefghijklmnopqrstuvwxyz");
    for (Sketch::Link& link : hub.links) link.source = 0;
    for (const std::string& words : deep_neighbourhoods(hub)) {
        CHECK(words.size() < 170);
        CHECK(words.ends_with(" ..."));
    }
}

TEST_CASE("what a whole neighbourhood shares is written once") {
    Sketch sketch = word("abcd");
    for (Cells& part : sketch.parts) part["charge"] = 0.0;
    sketch.parts[3]["charge"] = 1.0;
    for (Sketch::Link& link : sketch.links) link.cells = {{"order", 1.0 + link.source}, {"stereo", false}};
    const std::set<std::string> found = deep_neighbourhoods(sketch);
    CHECK(
        found.contains("letter=a {-[order=1]- letter=b {-[order=2]- letter=c}} [all parts: charge=0] [all "
                       "relations: stereo=false]"));
    CHECK(
        found.contains("(charge=1 & letter=d) {-[order=3]- (charge=0 & letter=c) {-[order=2]- (charge=0 & "
                       "letter=b)}} [all relations: stereo=false]"));
}

TEST_CASE("the best features complement one another, without near duplicates") {
    // The class is which of p, q and r occur. The other letters are noise.
    Random random(2, 0);
    Sketches learned;
    for (unsigned i = 0; i < 96; ++i) {
        std::string letters;
        for (int part = 0; part < 9; ++part) letters += static_cast<char>('a' + random.below(3));
        for (unsigned bit = 0; bit < 3; ++bit) {
            if ((i >> bit & 1U) != 0) letters.insert(random.below(9), 1, static_cast<char>('p' + bit));
        }
        learned.push_back(word(letters).of_class(std::to_string(i % 8)));
    }
    const Model model = learn_sketches(learned);
    const Words rows =
        pieces_of(table_of(model, choose_features(model, {.best = 4}), learned, FeatureFormat::cases), '\n');
    std::set<std::string> with_class, without_class;
    for (const std::string& row : std::span(rows).subspan(1)) {
        with_class.insert(row);
        without_class.insert(row.substr(1));
    }
    CHECK(with_class.size() >= 8);
    CHECK(without_class.size() == with_class.size());  // no two classes share a row

    const std::vector<Feature> features = choose_features(model, {.best = 210});
    REQUIRE(features.size() == 210);
    std::vector<std::bitset<96>> holders(features.size());
    for (std::size_t row = 0; row < learned.size(); ++row) {
        const auto counts = feature_counts(model, features, learned[row].pattern());
        for (std::size_t i = 0; i < counts.size(); ++i) holders[i][row] = counts[i] >= features[i].at_least;
    }
    double highest_correlation = 0;
    for (std::size_t i = 0; i < holders.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double a = holders[i].count() / 96.0, b = holders[j].count() / 96.0,
                         both = (holders[i] & holders[j]).count() / 96.0;
            highest_correlation =
                std::max(highest_correlation, std::abs(both - a * b) / std::sqrt(a * (1 - a) * b * (1 - b)));
        }
    }
    CHECK(highest_correlation < 0.9 + 1e-9);
}

TEST_CASE("all formats hold the model's counts, under names that read back") {
    const Words awkward{"a,b", "#c", "!d", "e+f", "g\th\ni", " j ", "=k", "\"l\"", "m;n", "a\\x2cb"};
    Sketches learned;
    for (const std::string& text : awkward) {
        learned.push_back(word("xy").of_class(text));
        learned.back().parts[0]["#,label"] = text;
    }
    learned.push_back(word("xyy"));
    learned.back().classes = {"#c", "e+f"};
    const Model model = learn_sketches(learned);
    const std::vector<Feature> features = choose_features(model, {.best = GENERATE(0U, 5U)});
    REQUIRE((features.size() == 5 || features.size() == model.summary().partitions - 1));
    const Scratch scratch;
    const cases::Table table =
        cases::parse_table(table_of(model, features, learned, FeatureFormat::cases), "table");
    const maxent::Events events = maxent::read_events(
        scratch.write("events", table_of(model, features, learned, FeatureFormat::events)));
    REQUIRE(table.cases.size() == learned.size());
    REQUIRE(events.frequencies == std::vector<std::uint64_t>(learned.size(), 1));
    REQUIRE(events.columns.size() == features.size() + awkward.size());
    CHECK(std::set(table.events.begin(), table.events.end()).size() == features.size());

    std::set<std::string> hypotheses;
    for (std::uint32_t row = 0; row < learned.size(); ++row) {
        std::vector<std::uint32_t> counts(model.summary().partitions);
        for (const auto [partition, chains] : model.counts(learned[row].pattern()))
            counts[partition] = chains;
        const auto in_events = [&](std::size_t column) {
            return std::ranges::binary_search(events.columns[column].events, row);
        };
        const Words csv =
            pieces_of(table_of(model, features, {learned[row].of_class("c")}, FeatureFormat::csv), '\n');
        const Words cells = pieces_of(csv.at(1), ',');
        const cases::Evidence evidence = cases::parse_evidence(
            table_of(model, features, {learned[row]}, FeatureFormat::evidence), "input");
        REQUIRE(pieces_of(csv[0], ',').size() == features.size() + 1);
        REQUIRE(cells.back() == "c");
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < features.size(); ++i) {
            const std::uint32_t count = counts[features[i].partition];
            const bool holds = count >= features[i].at_least;
            wrong += cells[i] != std::to_string(count) ||
                     (table.cases[row].cells[i].confidence == 1) != holds || in_events(i) != holds ||
                     (evidence.observations[i].confidence == 1) != holds ||
                     evidence.observations[i].event != table.events[i] ||
                     events.columns[i].name != table.events[i];
        }
        CHECK(wrong == 0);
        for (std::size_t c = 0; c < awkward.size(); ++c)
            CHECK(in_events(features.size() + c) ==
                  (std::ranges::count(learned[row].classes, model.classes()[c]) == 1));
        CHECK(table.cases[row].hypotheses.size() == learned[row].classes.size());
        hypotheses.insert(table.cases[row].hypotheses.begin(), table.cases[row].hypotheses.end());
    }
    CHECK(hypotheses == std::set<std::string>{R"(a\x2cb)", R"(\x23c)", R"(\x21d)", R"(e\x2bf)",
                                              R"(g\x09h\x0ai)", R"(\x20j\x20)", R"(\x3dk)", R"(\x22l\x22)",
                                              R"(m\x3bn)", R"(a\x5cx2cb)"});
}

TEST_CASE("without classes, the best features tell the patterns apart") {
    const Sketches learned{word("ac"), word("ad"), word("bc"), word("bd")};
    const Model model = learn_sketches(learned);
    const Words rows =
        pieces_of(table_of(model, choose_features(model, {.best = 2}), learned, FeatureFormat::csv), '\n');
    CHECK(std::set(rows.begin(), rows.end()).size() == 5);
    CHECK(choose_features(model, {.best = 1000}).size() <= 7);  // the ways to split four patterns
}

TEST_CASE("claret features lines up any two data sets, and keeps files safe") {
    const Scratch scratch;
    const std::string model = scratch.path("model"), symbols = project_file("patterns/symbols"),
                      unknown = project_file("patterns/unknown.jsonl");
    REQUIRE(run_claret({"learn", symbols, "-o", model}).status == 0);
    for (const char* format : {"csv", "cases", "events"}) {
        const Words all =
            pieces_of(run_claret({"features", model, symbols, "--best", "6", "--format", format}).out, '\n');
        const Words few = pieces_of(
            run_claret({"features", model, unknown, "--best", "6", "--format", format, "--threads", "1"}).out,
            '\n');
        CHECK(all.front() == few.front());
        CHECK(few.size() == 1 + read_patterns({unknown}).size());
    }

    const std::string output = scratch.write("table", "old"),
                      bare = scratch.write("bare.json", R"({"nodes":[],"edges":[]})");
    const Outcome classless =
        run_claret({"features", model, bare, "--best", "2", "--format", "cases", "-o", output});
    CHECK(classless.status == 1);
    CHECK_THAT(classless.err, Catch::Contains("bare.json") && Catch::Contains("no class"));
    const Outcome several =
        run_claret({"features", model, unknown, "--best", "2", "--format", "evidence", "-o", output});
    CHECK(several.status == 1);
    CHECK_THAT(several.err, Catch::Contains("unknown.jsonl: line 2"));
    CHECK(file_bytes(output) == "old");
    for (const std::string& input : {model, bare})
        CHECK(run_claret({"features", model, bare, "-o", input}).status == 2);
    CHECK(run_claret({"features", model, bare, "--best", "0"}).status == 2);
}

}  // namespace
}  // namespace claret::test
