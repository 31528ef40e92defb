#include <map>

#include "explain/chain_locator.hpp"
#include "pages.hpp"

using namespace claret;
using namespace claret::test;
using Catch::Contains;

namespace {

std::map<std::uint32_t, double> count_table(const Model& model, const Pattern& pattern) {
    std::map<std::uint32_t, double> table;
    for (const auto [partition, chains] : model.counts(pattern)) table[partition] = chains;
    return table;
}

/// The published exponent, from counts alone.
double distance_by_counts(const Model& model, const Pattern& a, const Pattern& b) {
    std::map<std::uint32_t, double> differences = count_table(model, a);
    for (const auto [partition, chains] : model.counts(b)) differences[partition] -= chains;
    const Cost& cost = model.parts().settings.cost;
    double distance = 0;
    for (const auto& [partition, difference] : differences)
        distance +=
            cost.p0 * std::abs(difference) / cost.branching(model.parts().partitions.extensions(partition));
    return distance;
}

/// Paths of carbon, of which every second one has an atom of `element` somewhere.
std::vector<Pattern> paths_with_and_without(const std::string& element) {
    std::vector<Pattern> patterns;
    for (std::uint32_t i = 0; i < 40; ++i) {
        const std::uint32_t size = 4 + i / 2 % 5;
        PatternBuilder builder = chain_of(size, false);
        for (std::uint32_t part = 0; part < size; ++part)
            builder.set_part_attribute(part, "atom", i % 2 == 0 && part == i / 10 ? element : "C");
        patterns.push_back(std::move(builder).build());
        patterns.back().classes = {i % 2 == 0 ? "with" : "without"};
    }
    return patterns;
}

}  // namespace

TEST_CASE("under the weighted rule the reasons add up to the log odds of the two best classes") {
    const Model model = learn(symbols(), {.rule = Rule::weighted});
    for (const Explanation& each : explain(model, sketches())) {
        std::vector<double> sorted = each.answer.probabilities;
        std::ranges::sort(sorted, std::greater());
        CHECK(each.answer.probabilities.at(each.rival_class.value_or(sorted.size())) == sorted[1]);
        CHECK(each.in_favour.weight + each.against.weight ==
              Approx(std::log(sorted[0] / sorted[1])).margin(1e-3));
        CHECK(each.best == nullptr);
    }
}

TEST_CASE("under the sum rule the reasons compare counts with the best patterns of two classes") {
    const Model& model = symbol_model();
    std::vector<Pattern> patterns = sketches();
    patterns.push_back(symbols().front());
    const std::vector<Explanation> explanations = explain(model, patterns, {.top = model.size()});
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        const Explanation& each = explanations[i];
        std::vector<Match> matches = each.answer.matches;
        std::ranges::stable_sort(matches, std::greater(), &Match::log_probability);
        const auto of_its_class = [&](const Match& match) {
            return match.pattern->classes == patterns[i].classes;
        };
        CHECK(each.best->name == std::ranges::find_if(matches, of_its_class)->pattern->name);
        CHECK(each.rival->name == std::ranges::find_if_not(matches, of_its_class)->pattern->name);
        CHECK(model.classes().at(each.rival_class.value_or(model.size())) == each.rival->classes.front());
        CHECK(each.in_favour.weight + each.against.weight ==
              Approx(distance_by_counts(model, patterns[i], *each.rival) -
                     distance_by_counts(model, patterns[i], *each.best)));
        const bool is_copy = i == sketches().size();
        CHECK(each.against.strongest.empty() == is_copy);
        for (const Reasons* side : {&each.in_favour, is_copy ? &each.in_favour : &each.against}) {
            const Reason& reason = side->strongest.at(0);
            CHECK((reason.weight > 0) == (side == &each.in_favour));
            CHECK(reason.words == model.describe(reason.partition));
            CHECK(reason.chains == count_table(model, patterns[i])[reason.partition]);
            CHECK(reason.best_chains == count_table(model, *each.best)[reason.partition]);
            CHECK(reason.rival_chains == count_table(model, *each.rival)[reason.partition]);
        }
    }
}

TEST_CASE("the strongest reason names what makes the class") {
    const std::vector<Pattern> patterns = paths_with_and_without("Zn");
    const Model model = learn(patterns, {.rule = Rule::weighted});
    const Reason reason = explain(model, std::span(patterns).first(1)).front().in_favour.strongest.at(0);
    CAPTURE(reason.words);
    for (const Pattern& pattern : patterns) {
        if (pattern.classes.front() == "without") CHECK(count_table(model, pattern)[reason.partition] == 0);
    }
}

TEST_CASE("the chains that are drawn for a partition are those that it counts") {
    const Model& model = symbol_model();
    const Pattern& pattern = sketches()[3];
    const ChainLocator locator(model.parts(), pattern);
    std::size_t located = 0, misplaced = 0;
    for (const auto [partition, chains] : model.counts(pattern)) {
        if (partition == 0) continue;  // it counts the pattern itself
        const std::vector<Path> paths = locator.paths_in(partition);
        misplaced += paths.size() == chains ? 0 : 1;
        for (const Path& path : paths) {
            located += 1;
            misplaced += std::ssize(path) == model.parts().partitions.relations(partition) + 1 ? 0 : 1;
            for (std::size_t i = 1; i < path.size(); ++i)
                misplaced += edge(path[i], path[i - 1], pattern.graph()).second ? 0 : 1;
        }
    }
    CHECK(located > 100);
    CHECK(misplaced == 0);
}

TEST_CASE("without classes the best two patterns are compared, and a lone pattern has no rival") {
    const auto sketch = std::span(sketches()).first(1);
    const Explanation two = explain(learn(symbols(), {.use_classes = false}), sketch).front();
    CHECK(two.best->name == two.answer.matches.at(0).pattern->name);
    CHECK(two.rival->name == two.answer.matches.at(1).pattern->name);
    CHECK_FALSE(two.rival_class);

    const Model lone = learn(std::span(symbols()).first(1), {.use_classes = GENERATE(true, false)});
    const Explanation one = explain(lone, sketch, {.top = 0}).front();
    CHECK(one.rival == nullptr);
    CHECK_THAT(explanation_page(lone, source_of(sketches())).html, Contains("Against <"));
}
