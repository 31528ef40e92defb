#include "claret/update.hpp"

#include <thread>

#include "claret/error.hpp"
#include "harness.hpp"
#include "matcher/sketches.hpp"

namespace claret::test {
namespace {

std::vector<Pattern> with_names(const Sketches& sketches, const std::string& prefix) {
    std::vector<Pattern> patterns;
    for (const Sketch& sketch : sketches) {
        patterns.push_back(sketch.pattern());
        patterns.back().name = prefix + std::to_string(patterns.size() - 1);
    }
    return patterns;
}

Model with_added(const Model& model, std::vector<Pattern> patterns) {
    return add(model, [&](const auto& take) { take(patterns); });
}

std::string best_name(const Model& model, const Sketch& sketch) {
    return model.match(sketch.pattern()).matches.front().pattern->name;
}

std::string random_letters(Random& random, std::size_t size, std::string_view alphabet) {
    std::string letters(size, ' ');
    for (char& letter : letters) letter = alphabet[random.below(alphabet.size())];
    return letters;
}

Sketches words_of(Random& random, std::size_t count, const std::string& alphabet) {
    Sketches sketches(count);
    for (Sketch& sketch : sketches) sketch = word(random_letters(random, 6, alphabet)).of_class(alphabet);
    return sketches;
}

}  // namespace

TEST_CASE("an added class is found and predicted, and a removed one leaves no trace") {
    const Rule rule = GENERATE(Rule::weighted, Rule::sum);
    Random random(1, 0);
    const Model first = learn(with_names(figures(4, 6, random), "old"), {.rule = rule});
    const Sketches newcomers{figure(9, random), figure(9, random)};
    const Model grown = with_added(first, with_names(newcomers, "new"));
    CHECK(first.size() == 24);
    CHECK(grown.summary().trees == first.summary().trees);
    CHECK(best_name(grown, newcomers[1].renumbered(random)) == "new1");
    CHECK(class_given(grown, figure(9, random)) == "figure 9");
    CHECK(share_right(grown, figures(4, 3, random)) == 1);

    const Model shrunk = remove(grown, std::vector<std::string>{"new0", "new1"});
    CHECK(shrunk.classes() == first.classes());
    const Sketch probe = figure(9, random);
    CHECK_THAT(shrunk.classify(probe.pattern()).probabilities,
               Catch::Approx(first.classify(probe.pattern()).probabilities).margin(1e-4));
    CHECK_FALSE(bytes_of(shrunk).contains("new1"));
    CHECK_THROWS_WITH(remove(shrunk, std::vector<std::string>{"new1"}), Catch::Contains("new1"));
}

TEST_CASE("added classes are told apart by labels that were never learned") {
    const std::size_t each = GENERATE(10, 2400);  // solved exactly, and by descent from the old weights
    Random random(2, 0);
    Sketches learned = words_of(random, each, "ab"), added = words_of(random, 10, "pq");
    std::ranges::move(words_of(random, each, "cd"), std::back_inserter(learned));
    std::ranges::move(words_of(random, 10, "rs"), std::back_inserter(added));
    const Model model =
        with_added(learn_sketches(learned, {.rule = Rule::weighted}), with_names(added, "new"));
    for (const char* alphabet : {"ab", "cd", "pq", "rs"})
        CHECK(share_right(model, words_of(random, 5, alphabet)) == 1);
}

TEST_CASE("writers at once lose no update, and a reader keeps its model") {
    const Scratch scratch;
    const std::string file = scratch.path("model.claret");
    Random random(3, 0);
    learn(with_names(figures(2, 3, random), "old")).save(file);
    const Model reader = Model::open(file);
    {
        std::vector<std::jthread> writers;
        writers.reserve(4);
        for (int number = 0; number < 4; ++number) {
            writers.emplace_back([&file, patterns = with_names({figure(number, random)}, "new")] {
                update_file(file, [&](const Model& model) { return with_added(model, patterns); });
            });
        }
    }
    CHECK(Model::open(file).size() == 10);
    CHECK(reader.size() == 6);
    CHECK(class_given(reader, figure(1, random)) == "figure 1");
    CHECK(run_claret({"remove", file, "new0", "absent"}).status == 1);
    CHECK(Model::open(file).size() == 10);
    CHECK(run_claret({"remove", file, "new0"}).status == 0);
    CHECK(Model::open(file).size() == 6);
}

TEST_CASE("a large database finds what a search of all its patterns finds") {
    Random random(4, 0);
    Sketches sketches(20'100);
    for (Sketch& sketch : sketches) sketch = word(random_letters(random, 7, "abcdef"));
    const Model model = learn_sketches(sketches);
    for (int query = 0; query < 10; ++query) {
        const Pattern unknown = word(random_letters(random, 8, "abcdef")).pattern();
        const Answer found = model.match(unknown, {.top = 5}),
                     exact = model.match(unknown, {.top = 5, .exhaustive = true});
        CHECK(found.truncated);
        CHECK_FALSE(exact.truncated);
        CHECK(std::ranges::equal(found.matches, exact.matches, {}, &Match::index, &Match::index));
    }
}

TEST_CASE("thousands of classes get the sum rule") {
    Random random(6, 0);
    const Sketches sketches = figures(2001, 1, random);
    const Model model = learn_sketches(sketches);
    CHECK(model.summary().rule == Rule::sum);
    CHECK(class_given(model, figure(1234, random, 0.01)) == "figure 1234");
}

TEST_CASE("a copy comes before learned patterns that only have its counts") {
    Random random(5, 0);
    Sketches sketches = words_of(random, 300, "ab");
    // Too many patterns for the partitions to separate, and the difference too far along for any chain.
    for (const char* letters : {"aaaaaaaabaaaaaaaaaa", "aaaaaaaaabaaaaaaaaa"})
        sketches.push_back(word(letters).of_class("ab"));
    const Model model = learn_sketches(sketches);
    for (const std::size_t index : {300, 301}) {
        const Answer answer = model.match(sketches[index].renumbered(random).pattern(), {.top = 2});
        CHECK(answer.matches[0].index == index);
        CHECK(answer.matches[1].similarity == 1);
    }
}

}  // namespace claret::test
