#include <numbers>

#include "explain/colours.hpp"
#include "explain/label_attribute.hpp"
#include "explain/layout.hpp"
#include "pages.hpp"
#include "support/random.hpp"

using namespace claret;
using namespace claret::test;
using Catch::Contains;

namespace {

Match match_with(PatternBuilder learned, std::vector<PartPair> mapping) {
    return {.pattern = std::make_shared<Pattern>(std::move(learned).build()), .mapping = std::move(mapping)};
}

Point centre_of(const Markup::Element& circle) {
    return {std::stod(circle.attribute("cx")), std::stod(circle.attribute("cy"))};
}

/// How many relations are drawn dashed in each panel that has any. The last dashed path is in the key.
std::vector<std::ptrdiff_t> dashed_relations(const Markup& picture) {
    std::vector<std::ptrdiff_t> counts;
    for (const auto& path : picture.all("path")) {
        if (!path.attribute("stroke-dasharray").empty())
            counts.push_back(std::ranges::count(path.attribute("d"), 'M'));
    }
    counts.pop_back();
    return counts;
}

}  // namespace

TEST_CASE("mapped parts share a colour, and the others are marked") {
    const Pattern unknown = chain_of(4, false).build();
    const Match match = match_with(chain_of(4, true, "l"), {{0, 2, true}, {1, 1, false}, {2, 0, true}});
    const Markup picture(match_svg(unknown, match));
    CHECK(picture.part("l0").attribute("fill") == picture.part("u2").attribute("fill"));
    CHECK(picture.part("l2").attribute("fill") == picture.part("u0").attribute("fill"));
    CHECK(picture.part("l0").attribute("fill") != picture.part("l2").attribute("fill"));
    CHECK(picture.part("l0").tooltip() == "l0 maps to u2 (confirmed)");
    CHECK(picture.part("u1").tooltip() == "u1 maps to l1 (likely)");
    CHECK(picture.part("l0").attribute("stroke") != picture.part("l1").attribute("stroke"));
    for (const std::string id : {"u3", "l3"}) {
        CHECK(picture.part(id).tooltip() == id + " is not mapped");
        CHECK(picture.part(id).attribute("fill") == "#fff");
    }
    CHECK(dashed_relations(picture) == std::vector<std::ptrdiff_t>{1, 2});
    CHECK_THROWS_AS(match_svg(chain_of(2, false).build(), match), std::invalid_argument);
}

TEST_CASE("a relation that runs the other way has no counterpart") {
    const auto arrow = [](const std::string& prefix) {
        PatternBuilder builder = chain_of(1, false, prefix);
        builder.add_relation(0, builder.add_part("1"), true);
        return builder;
    };
    const Pattern unknown = arrow("u").build();
    CHECK(dashed_relations(Markup(match_svg(unknown, match_with(arrow("l"), {{0, 0, true}, {1, 1, true}}))))
              .empty());
    CHECK(dashed_relations(Markup(match_svg(unknown, match_with(arrow("l"), {{0, 1, true}, {1, 0, true}}))))
              .size() == 2);
}

TEST_CASE("y grows upwards, but downwards for pen input") {
    const auto last_is_higher = [](const Pattern& pattern, YAxis y_axis) {
        const std::vector<Point> places = lay_out(pattern, y_axis);
        return places.back().y < places.front().y;
    };
    const Pattern drawn =
        parse_pattern(R"({"nodes": [{"id": 0, "x": 0, "y": 0}, {"id": 1, "x": 1, "y": 5}]})");
    const Pattern written = pattern_from_strokes({{{0, 0}, {10, 50}}});
    CHECK(last_is_higher(drawn, YAxis::automatic));
    CHECK_FALSE(last_is_higher(drawn, YAxis::down));
    CHECK_FALSE(last_is_higher(written, YAxis::automatic));
    CHECK(last_is_higher(written, YAxis::up));
}

TEST_CASE("a ring without positions becomes a circle") {
    const std::uint32_t size = GENERATE(3, 6, 11, 40);
    const std::vector<Point> places = spring_layout(chain_of(size, true).build(), {});
    Point centre;
    for (const Point& place : places) centre = centre + place * (1.0 / size);
    const double radius = length(places[0] - centre);
    for (std::uint32_t part = 0; part < size; ++part) {
        CHECK(length(places[part] - centre) == Approx(radius).epsilon(0.1));
        CHECK(length(places[part] - places[(part + 1) % size]) ==
              Approx(2 * radius * std::sin(std::numbers::pi / size)).epsilon(0.1));
    }
}

TEST_CASE("a renumbered copy without positions is laid out like its counterpart") {
    constexpr std::uint32_t size = 18;
    Random random(GENERATE(1, 2, 3, 4), 0);
    const std::vector<std::uint32_t> twin = random.permutation(size);
    PatternBuilder first, second;
    for (std::uint32_t part = 0; part < size; ++part) {
        first.add_part(std::to_string(part));
        second.add_part(std::to_string(part));
    }
    for (std::uint32_t part = 1; part < size; ++part) {
        const std::uint32_t parent = random.below(part);
        first.add_relation(parent, part);
        second.add_relation(twin[parent], twin[part]);
    }
    const std::vector<Point> places = spring_layout(std::move(first).build(), {});
    Guide guide(size);
    for (std::uint32_t part = 0; part < size; ++part) guide[twin[part]] = places[part];
    const std::vector<Point> copy = spring_layout(std::move(second).build(), guide);
    for (std::uint32_t part = 0; part < size; ++part) CHECK(length(copy[twin[part]] - places[part]) < 0.5);
}

TEST_CASE("every part of an awkward pattern gets a place of its own inside the picture") {
    const std::string json = GENERATE(
        R"({"nodes": [{"id": 0}]})", R"({"nodes": [{"id": 0}, {"id": 1}, {"id": 2}]})",
        R"({"nodes": [{"id": 0, "x": 2, "y": 2}, {"id": 1, "x": 2, "y": 2}]})",
        R"({"nodes": [{"id": 0, "x": 0, "y": 0}, {"id": 1, "x": 0, "y": 1e30}, {"id": 2}, {"id": 3, "x": 1}]})",
        R"({"nodes": [{"id": 0, "x": "left", "y": "top"}, {"id": 1, "x": "right", "y": "top"}]})",
        R"({"directed": true, "multigraph": true, "nodes": [{"id": 0}, {"id": 1}, {"id": 2}], "edges": [
            {"source": 0, "target": 0}, {"source": 0, "target": 1}, {"source": 0, "target": 1},
            {"source": 1, "target": 0}]})");
    CAPTURE(json);
    const Pattern pattern = parse_pattern(json);
    const std::string svg = matches_svg(pattern, {});
    CHECK_THAT(svg, !Contains("nan") && !Contains("inf"));
    const Markup picture(svg);
    const auto circles = picture.all("circle");
    REQUIRE(circles.size() == pattern.part_count());
    for (std::size_t part = 0; part < circles.size(); ++part) {
        const Point at = centre_of(circles[part]);
        CHECK((at.x > 0 && at.x < std::stod(picture.all("svg").front().attribute("width"))));
        CHECK((at.y > 0 && at.y < std::stod(picture.all("svg").front().attribute("height"))));
        for (std::size_t other = 0; other < part; ++other) CHECK(length(at - centre_of(circles[other])) > 20);
    }
}

TEST_CASE("a picture says when a pattern is empty or too large") {
    CHECK_THAT(matches_svg(Pattern(), {}), Contains("no parts"));
    const Match match = match_with(chain_of(2, false, "l"), {{0, 7, true}});
    const std::string svg = match_svg(chain_of(max_laid_out_parts + 1, false).build(), match);
    CHECK_THAT(svg, Contains("too large to draw: 501 parts, 500 relations"));
    CHECK(Markup(svg).part("l0").tooltip() == "l0 maps to u7 (confirmed)");
    CHECK(svg.size() < 5'000);
}

TEST_CASE("parts carry the short category that tells them apart") {
    const auto with = [](const std::map<std::string, std::vector<std::string>>& categories) {
        PatternBuilder builder = chain_of(3, false);
        for (const auto& [name, values] : categories) {
            for (std::uint32_t part = 0; part < 3; ++part)
                builder.set_part_attribute(part, name, values[part]);
        }
        return std::move(builder).build();
    };
    const auto label_of = [](const Pattern& pattern) {
        return label_attribute(std::array{&pattern}).value_or("none");
    };
    const Pattern molecule = with({{"a", {"0", "0", "0"}}, {"b", {"n", "n", "y"}}, {"c", {"C", "N", "Cl"}}});
    CHECK(label_of(molecule) == "c");
    CHECK(label_of(with({{"a", {"-1", "0", "1"}}, {"b", {"C", "C", "C"}}})) == "b");
    CHECK(label_of(with({{"a", {"0", "0", "0"}}, {"b", {"1", "2", "1"}}})) == "b");
    CHECK(label_of(with({{"a", {"0", "0", "0"}}, {"b", {"x", "y", "long"}}})) == "none");

    const Pattern uniform = with({{"b", {"n", "n", "n"}}, {"c", {"S", "S", "S"}}});
    CHECK_THAT(match_svg(uniform, {.pattern = std::make_shared<Pattern>(molecule), .mapping{}}),
               Contains(">S</text>") && Contains(">Cl</text>") && !Contains(">n</text>"));
}

TEST_CASE("colours are written in hex") {
    CHECK(hex_colour(0, 1, 0.5) == "#ff0000");
    CHECK(hex_colour(120, 1, 0.25) == "#008000");
    CHECK(hex_colour(210, 0.5, 0.4) == "#336699");
    CHECK(hex_colour(330, 1, 0.8) == "#ff99cc");
    CHECK_THAT(explanation_page(symbol_model(), source_of(sketches())).html, !Contains("hsl"));
}
