#include <fmt/format.h>

#include "pages.hpp"

using namespace claret;
using namespace claret::test;
using Catch::Contains;

TEST_CASE("a scene's picture colours and names the occurrences that do not hide one another") {
    Pattern learned = chain_of(3, false, "l").build();
    learned.name = "bend";
    const auto at = [pattern = std::make_shared<Pattern>(learned)](std::uint32_t first, double score) {
        return Occurrence{
            .pattern = pattern, .score = score, .mapping = {{0, first}, {1, first + 1}, {2, first + 2}}};
    };
    const std::vector occurrences{at(0, 0.9), at(1, 0.8), at(2, 0.7)};
    const Markup picture(occurrences_svg(chain_of(7, false).build(), occurrences));
    std::vector<std::string> labels;
    for (const auto& text : picture.all("text")) labels.push_back(text.text());
    CHECK(labels == std::vector<std::string>{"bend 0.90", "bend 0.70"});
    CHECK(picture.part("u2").tooltip() == "u2\nl2 of bend\nl0 of bend");
    CHECK(picture.part("u0").attribute("fill") == picture.part("u4").attribute("fill"));
    CHECK(std::ranges::count(picture.all("circle"), "#fff",
                             [](const auto& circle) { return circle.attribute("fill"); }) == 2);
}

TEST_CASE("explain --find --exact counts every occurrence and draws a bounded number") {
    const Scratch scratch;
    const std::string page = scratch.path("page.html");
    const std::string bond =
        scratch.write("bond.json", R"({"graph": {"name": "bond"}, "nodes": [{"id": 0}, {"id": 1}],
                                                            "edges": [{"source": 0, "target": 1}]})");
    const int size = GENERATE(5, 60);
    std::string nodes, edges;
    for (int part = 0; part < size; ++part) {
        nodes += fmt::format(R"({}{{"id": {}}})", part > 0 ? "," : "", part);
        edges +=
            fmt::format(R"({}{{"source": {}, "target": {}}})", part > 0 ? "," : "", part, (part + 1) % size);
    }
    const std::string ring = fmt::format(R"({{"nodes": [{}], "edges": [{}]}})", nodes, edges);
    REQUIRE(run_claret({"explain", bond, "-", "--find", "--exact", "-o", page}, ring).status == 0);
    CHECK_THAT(file_bytes(page), Contains(fmt::format("<b>{} occurrences</b>", size)));
    CHECK(std::ssize(Markup(file_bytes(page)).all("figure")) == std::min(size, 48));
    CHECK(run_claret({"explain", bond, bond, "--exact", "-o", page}).status == 2);
}
