#include "claret/error.hpp"
#include "pages.hpp"

using namespace claret;
using namespace claret::test;
using Catch::Contains;

TEST_CASE("the symbols classify every sketch") {
    CHECK(evaluate(learn(symbols()), source_of(sketches())).accuracy == 1);
}

TEST_CASE("a page has a section for each pattern, up to its limit") {
    const Page whole = explanation_page(symbol_model(), source_of(sketches()));
    CHECK(whole.shown == 8);
    CHECK(Markup(whole.html).all("section").size() == 8);
    CHECK_THAT(whole.html, Contains("sketch-1</bdi> → <b>diode</b>") && Contains("For diode") &&
                               !Contains("shows the first"));

    const Page cut = explanation_page(symbol_model(), source_of(sketches()), {.limit = 3});
    CHECK(cut.patterns == 8);
    CHECK(Markup(cut.html).all("section").size() == 3);
    CHECK_THAT(cut.html, Contains("the first 3 of 8 patterns"));

    CHECK_THAT(explanation_page(symbol_model(), source_of({})).html, Contains("no patterns"));
    CHECK_THROWS_AS(explanation_page(symbol_model(), source_of({}), {.top = max_drawn_matches + 1}),
                    UsageError);
}

TEST_CASE("a page of large patterns stops when it is full") {
    PatternBuilder builder = chain_of(max_drawn_parts, false, std::string(100, 'u'));
    for (std::uint32_t part = 0; part < max_drawn_parts; ++part) {
        builder.set_part_attribute(part, "x", part % 50 * 1.0);
        builder.set_part_attribute(part, "y", part / 50.0);
    }
    const Page page =
        explanation_page(symbol_model(), source_of(std::vector(30, std::move(builder).build())), {.top = 0});
    CHECK(page.shown < 30);
    CHECK(page.html.size() > full_page_bytes);
    CHECK(page.html.size() < full_page_bytes * 11 / 10);
}

TEST_CASE("users' text stays text") {
    const std::string text = "<q a='1' b=\"2\">&lt;]]>\x01";
    std::vector<Pattern> patterns;
    for (std::uint32_t i = 0; i < 4; ++i) {
        PatternBuilder builder = chain_of(2 + i % 2, false, "<q/>&");
        builder.set_part_attribute(0, text, text + std::to_string(i % 2));
        builder.set_part_attribute(1, "short", std::string("<q"));
        patterns.push_back(std::move(builder).build());
        patterns.back().name = text + std::string(i * 100, '&') + "\xff";
        patterns.back().classes = {text + std::to_string(i % 2)};
    }
    const Model model = learn(patterns);
    std::swap(patterns[0].classes, patterns[1].classes);
    for (const std::string& html :
         {explanation_page(model, source_of(patterns)).html,
          evaluation_html(evaluate(model, source_of(patterns))),
          occurrences_page(Finder(model), source_of(patterns), {.exact = true}).html}) {
        const Markup page(html);
        CHECK_THAT(html, !Contains("<q") && !Contains("\x01") && !Contains("\xff") && !Contains("b=\"2"));
        CHECK(page.all("bdi").front().text().starts_with("<q a='1' b=\"2\">&lt;]]>\\x01"));
    }
}

TEST_CASE("the evaluation page counts each confusion and draws each mistake") {
    std::vector<Pattern> patterns = sketches();
    patterns.push_back(patterns[0]);
    patterns[0].classes = patterns.back().classes = {"valve"};
    const std::string html = evaluation_html(evaluate(symbol_model(), source_of(patterns)));
    const Markup page(html);
    std::map<std::string, std::string> cells;
    for (const auto& cell : page.all("td")) {
        if (!cell.attribute("title").empty()) cells[cell.attribute("title")] = cell.text();
    }
    CHECK(cells.size() == 8);
    CHECK(cells["valve as diode"] == "2");
    CHECK(cells["lamp as lamp"] == "1");
    CHECK(page.all("svg").size() == 2);
    CHECK_THAT(html, Contains("77.8%") && Contains("but its class is valve"));
}

TEST_CASE("explain and evaluate --report write their pages, and spare their inputs") {
    const Scratch scratch;
    const std::string model = scratch.path("symbols.claret"), page = scratch.path("a page.html");
    const std::string data =
        scratch.write("data/unknown.jsonl", file_bytes(project_file("patterns/unknown.jsonl")));
    symbol_model().save(model);

    CHECK(run_claret({"explain", model, data, "-o", page, "--threads", "1"}).status == 0);
    CHECK(file_bytes(page) == explanation_page(symbol_model(), source_of(sketches())).html);
    CHECK_THAT(run_claret({"explain", model, data, "-o", page, "--limit", "2"}).err,
               Contains("first 2 of 8"));

    CHECK(run_claret({"evaluate", model, data, "--report", page}).out ==
          run_claret({"evaluate", model, data}).out);
    const std::string report = file_bytes(page);
    CHECK_THAT(report, Contains("Confusion matrix") && Contains("No mistakes"));

    CHECK(run_claret({"explain", model, "-", "-o", page}, "{broken").status == 1);
    CHECK(file_bytes(page) == report);
    for (const std::string& input : {model, data}) {
        CHECK(run_claret({"explain", model, scratch.path("data"), "-o", input}).status == 2);
        CHECK(run_claret({"evaluate", model, scratch.path("data"), "--report", input}).status == 2);
    }
}

TEST_CASE("the output's suffix chooses the format, unless --format does") {
    const Scratch scratch;
    const std::string model = scratch.path("symbols.claret"), data = project_file("patterns/unknown.jsonl");
    symbol_model().save(model);
    const std::string svg = scratch.path("x.SVG"), other = scratch.path("x.png");
    CHECK_THAT(run_claret({"explain", model, data, "-o", svg}).err, Contains("first of 8 patterns"));
    CHECK(file_bytes(svg) ==
          matches_svg(sketches()[0], symbol_model().classify(sketches()[0], {.top = 3}).matches));
    CHECK(run_claret({"explain", model, data, "-o", other}).status == 2);
    CHECK(run_claret({"explain", model, data, "-o", other, "--format", "svg"}).status == 0);
    CHECK(file_bytes(other) == file_bytes(svg));
    CHECK(run_claret({"explain", model, project_file("patterns/schematic.json"), "--find", "-o", svg})
              .err.empty());
    CHECK_THAT(file_bytes(svg), Catch::StartsWith("<svg") && Contains("found in radio") && !Contains("hsl"));
    CHECK(run_claret({"explain", model, data, "-o", svg, "--format", "html"}).status == 0);
    CHECK_THAT(file_bytes(svg), Catch::StartsWith("<!DOCTYPE html>"));
}

TEST_CASE("a page counts unnamed patterns from 0, and says how matches are ordered") {
    const std::string html =
        explanation_page(symbol_model(), source_of(std::vector(2, chain_of(3, false).build()))).html;
    CHECK_THAT(html, Contains(">pattern 0<") && Contains(">pattern 1<") && !Contains(">pattern 2<") &&
                         Contains("in order of their probability p times that of their class"));
}

TEST_CASE("the confusion matrix has its classes in natural order") {
    const std::vector<std::string> names{"-2", "-1", "0.25", "0.5", "2", "10", "a2", "a10", "b"};
    Evaluation evaluation;
    for (const std::string& name : names) evaluation.classes[name].patterns = 1;
    const Markup page(evaluation_html(evaluation));
    std::vector<std::string> columns;
    for (const auto& span : page.all("span")) columns.push_back(span.text());
    CHECK(columns == names);
}
