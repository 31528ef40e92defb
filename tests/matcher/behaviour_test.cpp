// What users may rely on, whatever their patterns look like.
#include <tbb/task_arena.h>

#include <limits>
#include <set>

#include "claret/error.hpp"
#include "claret/evaluate.hpp"
#include "sketches.hpp"

namespace claret::test {
namespace {

#define UNDER_EITHER_RULE(options)                                     \
    LearnOptions options{.rule = GENERATE(Rule::sum, Rule::weighted)}; \
    INFO(((options).rule == Rule::sum ? "the sum rule" : "the weighted rule"))

Sketch star(std::uint32_t leaves) {
    Sketch sketch{std::vector<Cells>(leaves + 1, {{"kind", std::string("a")}})};
    for (std::uint32_t leaf = 1; leaf <= leaves; ++leaf) {
        sketch.parts[leaf]["mass"] = 1.0 / leaf;
        sketch.links.push_back({0, leaf});
    }
    return sketch;
}

/// Each sketch must be its own best match, and only its own exact one.
void check_told_apart(const Sketches& sketches) {
    const Model model = learn_sketches(sketches);
    Random random(6, 0);
    for (std::size_t index = 0; index < sketches.size(); ++index) {
        CAPTURE(index);
        const Answer answer = model.match(sketches[index].renumbered(random).pattern(), {.top = 2});
        CHECK(answer.matches[0].index == index);
        CHECK(answer.matches[0].similarity == 1);
        CHECK(answer.matches[1].similarity < 1);
    }
}

void turn(std::array<double, 3>& at, int first, int second, double angle) {
    const double a = at[first], b = at[second];
    at[first] = a * std::cos(angle) - b * std::sin(angle);
    at[second] = a * std::sin(angle) + b * std::cos(angle);
}

TEST_CASE("an answer depends on the model and the graph alone") {
    UNDER_EITHER_RULE(options);
    Random random(7, 0);
    const Sketches learned = classed_tangles(random, 30, GENERATE(true, false));
    const Model model = learn_sketches(learned, options);
    const std::string bytes = bytes_of(model);
    const Scratch scratch;
    model.save(scratch.path("model"));
    const Model opened = Model::open(scratch.path("model"));

    Sketches unknown = classed_tangles(random, 20);
    unknown.insert(unknown.end(), {tangle(random, 200), star(400), Sketch{}});
    std::vector<Pattern> batch;
    for (const Sketch& sketch : unknown) batch.push_back(sketch.pattern());
    const std::vector<Answer> answers = model.classify(batch, {.top = 3});
    for (std::size_t i = unknown.size(); i-- > 0;) {
        CAPTURE(i);
        REQUIRE(is_sound(answers[i]));
        REQUIRE(numbers_for(model, unknown[i]) == numbers_of(answers[i]));
        REQUIRE(numbers_for(opened, unknown[i].renumbered(random).of_class("other")) ==
                numbers_of(answers[i]));
        REQUIRE(model.classify(batch[i], {.top = 0}).probabilities == answers[i].probabilities);
    }
    for (const Sketch& sketch : learned) {
        const Answer answer = model.classify(sketch.renumbered(random).pattern());
        REQUIRE(is_sound(answer));
        REQUIRE(answer.matches.front().similarity == 1);
    }
    CHECK((bytes_of(model) == bytes));
    CHECK((bytes_of(opened) == bytes));
    tbb::task_arena(1).execute([&] { CHECK((bytes_of(learn_sketches(learned, options)) == bytes)); });
}

TEST_CASE("renaming labels and classes changes no answer") {
    UNDER_EITHER_RULE(options);
    const auto renamed = [](Sketch sketch) {
        const std::map<std::string, std::string> names{{"a", "null"}, {"b", ""}, {"c", "-1"}};
        for (Cells& part : sketch.parts) {
            if (part.contains("kind")) part["kind"] = names.at(std::get<std::string>(part["kind"]));
        }
        return sketch.of_class(std::string(1, static_cast<char>('z' - std::stoi(sketch.classes[0]))));
    };
    Random random(8, 0);
    Sketches learned = classed_tangles(random, 24);
    const Model model = learn_sketches(learned, options);
    std::ranges::transform(learned, learned.begin(), renamed);
    const Model other = learn_sketches(learned, options);
    for (const Sketch& sketch : classed_tangles(random, 10)) {
        std::vector<double> numbers = numbers_for(other, renamed(sketch));
        std::swap(numbers[0], numbers[2]);  // the classes now sort the other way round
        CHECK_THAT(numbers, Catch::Approx(numbers_for(model, sketch)).margin(1e-5));
    }
}

TEST_CASE("constant and ignored attributes change no answer") {
    Random random(9, 0);
    const auto with_extras = [&](Sketch sketch) {
        for (Cells& part : sketch.parts) {
            for (int i = 0; i < 20; ++i) part["unit" + std::to_string(i)] = 0.5;
            part.insert({{"source", std::string("scan")}, {"serial", random.fraction()}});
        }
        for (Sketch::Link& link : sketch.links)
            link.cells = {{"weight", 1.0}, {"noise[0]", random.fraction()}};
        return sketch;
    };
    Sketches learned = figures(3, 5, random, 0.2);
    const Model plain = learn_sketches(learned);
    std::ranges::transform(learned, learned.begin(), with_extras);
    const Model padded = learn_sketches(learned, {.ignore = {"serial", "noise"}});
    for (const Sketch& sketch : figures(3, 2, random, 0.2))
        CHECK(numbers_for(padded, with_extras(sketch)) == numbers_for(plain, sketch));
    CHECK_THROWS_AS(learn_sketches(learned, {.ignore = {"seria"}}), UsageError);

    const Model blind = learn_sketches(learned, {.ignore = {"pos", "serial", "noise"}});
    CHECK(numbers_for(blind, learned[0]) == numbers_for(blind, learned[1]));
}

TEST_CASE("unseen labels match nothing, and values that are not finite are missing") {
    const auto part = [](const Cells& cells) { return Sketch{{cells}}; };
    const Model model = learn_sketches({part({{"kind", std::string("a")}}).of_class("a"),
                                        part({{"kind", std::string("b")}}).of_class("b"),
                                        part({{"mass", 0.0}}).of_class("zero"), part({}).of_class("bare")});
    const Sketch unseen = part({{"kind", std::string("c")}});
    CHECK(numbers_for(model, unseen) == numbers_for(model, part({{"kind", std::string("d")}})));
    CHECK(model.match(unseen.pattern()).matches.front().similarity < 1);
    CHECK(class_given(model, part({{"mass", -0.0}})) == "zero");
    CHECK(class_given(model, part({})) == "bare");
    for (const double value : {std::nan(""), std::numeric_limits<double>::infinity()})
        CHECK(numbers_for(model, part({{"mass", value}})) == numbers_for(model, part({})));
    CHECK(numbers_for(model, part({{"never learned", 1.0}})) == numbers_for(model, part({})));
}

TEST_CASE("loops, parallels, directions and isolated parts all count") {
    const std::vector<Cells> two(2), three(3);
    const Cells thick{{"width", 2.0}}, thin{{"width", 1.0}};
    check_told_apart({{},
                      {{{}}},
                      {two},
                      {three},
                      {two, {{0, 1}}},
                      {three, {{0, 1}}},
                      {two, {{0, 1}, {0, 1}}},
                      {two, {{0, 1, true}}},
                      {two, {{0, 1, true}, {0, 1, true}}},
                      {two, {{0, 0}}},
                      {two, {{0, 0}, {0, 0}}},
                      {two, {{0, 0}, {1, 1}}},
                      {two, {{0, 0, false, thick}}},
                      {two, {{0, 0, false, thin}}},
                      {three, {{0, 1, true}, {2, 1, true}}},
                      {three, {{1, 0, true}, {1, 2, true}}},
                      {three, {{0, 1, true}, {1, 2, true}}}});
}

TEST_CASE("look-alikes in a small database get different counts") {
    SECTION("words with the same letters") {
        check_told_apart({word("abcab"), word("abcba"), word("aabaabaaa"), word("aabaaabaa"),
                          word("aaaabaaaaaa"), word("aaaaabaaaaa"), word("aaaaaaaabaaaaaaaaaa"),
                          word("aaaaaaaaabaaaaaaaaa")});
    }
    SECTION("one ring or two") {
        const auto rings = [](std::uint32_t size, std::uint32_t count) {
            Sketch sketch{std::vector<Cells>(std::size_t{size} * count)};
            for (std::uint32_t part = 0; part < size * count; ++part)
                sketch.links.push_back({part, part / size * size + (part + 1) % size});
            return sketch;
        };
        check_told_apart({rings(12, 1), rings(6, 2), rings(4, 3), rings(3, 4)});
    }
    SECTION("one measurement among many, a little off") {
        Random random(10, 0);
        Sketch original = word("aaaaaaaaaaaaaaaaaaaa");
        for (Cells& part : original.parts) {
            for (int i = 0; i < 30; ++i) part["m" + std::to_string(i)] = random.fraction();
        }
        Sketches sketches(6, original);
        for (std::size_t i = 1; i < sketches.size(); ++i)
            std::get<double>(sketches[i].parts[i]["m" + std::to_string(i)]) += 1e-4;
        check_told_apart(sketches);
    }
}

TEST_CASE("tiny and lopsided databases give usable models") {
    UNDER_EITHER_RULE(options);
    Random random(11, 0);
    SECTION("one example for each class") {
        CHECK(share_right(learn_sketches(figures(8, 1, random), options), figures(8, 3, random)) == 1);
    }
    SECTION("one class, with fewer patterns than matches asked for") {
        const std::size_t size = GENERATE(1, 12);
        const Answer answer = learn_sketches(figures(1, size, random), options)
                                  .classify(figure(5, random).pattern(), {.top = 50});
        CHECK_THAT(answer.probabilities, Catch::Approx(std::vector{1.0}));
        CHECK(answer.matches.size() == size);
        CHECK(is_sound(answer));
    }
    SECTION("very unequal classes") {
        Sketches learned = figures(1, 100, random);
        learned.insert(learned.end(), {figure(1, random), figure(2, random), figure(2, random)});
        CHECK(share_right(learn_sketches(learned, options), figures(3, 5, random)) == 1);
    }
    SECTION("nothing but empty or identical patterns") {
        const Sketch same = GENERATE(Sketch{}, word("a"), word("ab"));
        Sketches learned(12, same.of_class("common"));
        learned.insert(learned.end(), 4, same.of_class("rare"));
        const Model model = learn_sketches(learned, options);
        CHECK(class_given(model, same) == "common");
        CHECK(is_sound(model.classify(figure(0, random).pattern())));
    }
}

TEST_CASE("each of a pattern's classes gets its own probability") {
    UNDER_EITHER_RULE(options);
    Random random(12, 0);
    const std::vector<std::vector<std::string>> sets{{"a"}, {"a", "b"}, {"b", "c"}, {"c"}};
    Sketches learned = figures(4, 6, random);
    for (std::size_t i = 0; i < learned.size(); ++i) learned[i].classes = sets[i % 4];
    const Model model = learn_sketches(learned, options);
    CHECK(model.has_several_classes_per_pattern());
    for (std::size_t number = 0; number < 4; ++number) {
        const Answer answer = model.classify(figure(number, random).pattern());
        std::vector<std::string> likely;
        for (std::size_t c = 0; c < 3; ++c) {
            if (answer.probabilities[c] > 0.5) likely.push_back(model.classes()[c]);
        }
        CHECK(likely == sets[number]);
    }
}

TEST_CASE("strangers are rejected, and few others") {
    UNDER_EITHER_RULE(options);
    Random random(13, 0);
    const std::size_t classes = GENERATE(1, 4);
    const Model model = learn_sketches(figures(classes, 60 / classes, random), options);
    int strangers_kept = 0, others_rejected = 0;
    for (std::size_t i = 0; i < 40; ++i) {
        strangers_kept +=
            model.classify(figure(100 + i, random).pattern(), {.top = 0, .reject = true}).best_class ? 1 : 0;
        others_rejected +=
            model.classify(figure(i % classes, random).pattern(), {.top = 0, .reject = true}).best_class ? 0
                                                                                                         : 1;
    }
    CAPTURE(classes);
    CHECK(strangers_kept <= 2);
    CHECK(others_rejected <= 10);
    CHECK(model.classify(figure(100, random).pattern()).best_class);
}

TEST_CASE("a stranger is rejected although it leans clearly to one of two classes") {
    Random random(21, 0);
    // The class is whether a and b are in the majority, so learned words are never far from a tie.
    const auto drawn = [&](std::string_view letters) {
        std::string text(12, ' ');
        for (char& letter : text) letter = letters[random.below(letters.size())];
        return word(text).of_class(std::ranges::count_if(text, [](char c) { return c < 'c'; }) > 6 ? "ab"
                                                                                                   : "cd");
    };
    Sketches sketches(300);
    for (Sketch& sketch : sketches) sketch = drawn("abcd");
    const Model model = learn_sketches(sketches, {.rule = Rule::weighted});
    for (const char* stranger : {"cddcd", "cdc", "dcdcdc"})
        CHECK(model.classify(word(stranger).pattern()).fit < 0.05);
}

static void check_learning_from_copies(Rule rule, std::size_t each, std::size_t times) {
    CAPTURE(each, rule);
    constexpr double noise = 0.6;
    Random random(22, 0);
    Sketches sketches = figures(4, each, random, noise);
    for (std::size_t i = 0; i < 4 * each * (times - 1); ++i)
        sketches.push_back(sketches[i].renumbered(random));
    const Model model = learn_sketches(sketches, {.rule = rule});
    const Sketches unknown = figures(4, 50, random, noise);
    CHECK(model.summary().held_out_accuracy == Approx(share_right(model, unknown)).margin(0.1));
    const auto is_rejected = [&](const Sketch& sketch) {
        return model.classify(sketch.pattern(), {.top = 0}).fit < 0.05;
    };
    CHECK(std::ranges::count_if(unknown, is_rejected) <= 25);
}

TEST_CASE("patterns that are given again do not make the model surer or stricter") {
    check_learning_from_copies(Rule::sum, 30, 2);
    check_learning_from_copies(Rule::weighted, 30, 2);
    check_learning_from_copies(Rule::weighted, 20, 12);
}

TEST_CASE("thousands of patterns that are given again do not make the model surer or stricter", "[heavy]") {
    check_learning_from_copies(Rule::weighted, 600, 2);
}

TEST_CASE("patterns that differ only in their rings are not taken for copies") {
    const auto rings = [](const std::vector<std::uint32_t>& sizes) {
        Sketch sketch;
        for (const std::uint32_t size : sizes) {
            const auto first = static_cast<std::uint32_t>(sketch.parts.size());
            sketch.parts.resize(first + size);
            for (std::uint32_t i = 0; i < size; ++i)
                sketch.links.push_back({first + i, first + (i + 1) % size});
        }
        return sketch.of_class(std::to_string(sizes.size()));
    };
    Sketches sketches;
    for (std::uint32_t size = 9; size < 25; ++size)
        sketches.insert(sketches.end(), {rings({size}), rings({3, size - 3})});
    const ModelSummary summary = learn_sketches(sketches, {.rule = Rule::weighted}).summary();
    CHECK(summary.held_out == 32);
    CHECK(summary.held_out_accuracy == 1);
}

TEST_CASE("a pattern that is common counts as predictable") {
    UNDER_EITHER_RULE(options);
    Sketches sketches(20, word("ab").of_class("one"));
    sketches.resize(40, word("abc").of_class("other"));
    CHECK(learn_sketches(sketches, options).summary().held_out_accuracy == Approx(1));
    sketches.erase(sketches.begin() + 2, sketches.end() - 2);
    CHECK(learn_sketches(sketches, options).summary().held_out == 0);
}

TEST_CASE("a shift, and each motion that is to be ignored, leaves the class alone") {
    const int dimensions = GENERATE(2, 3), motions = GENERATE(range(0, 8));
    const Invariance invariant{(motions & 1) != 0, (motions & 2) != 0, (motions & 4) != 0};
    CAPTURE(dimensions, invariant.rotation, invariant.scale, invariant.mirror);
    Random random(14, 0);
    const Sketches learned = figures(4, 2, random, 0.02, dimensions);
    const Model model = learn_sketches(learned, {.invariant = invariant});
    const auto move = [&](std::array<double, 3>& at) {
        if (invariant.mirror) at[0] = -at[0];
        if (invariant.rotation) turn(at, 0, 1, 2);
        if (invariant.rotation && dimensions == 3) turn(at, 1, 2, 1);
        for (double& coordinate : at) coordinate = coordinate * (invariant.scale ? 37 : 1) - 500;
    };
    for (const Sketch& sketch : figures(4, 1, random, 0.02, dimensions)) {
        const Sketch shifted = sketch.moved([](auto& at) { at[0] += 100; });
        CHECK(class_given(model, shifted) == sketch.classes[0]);
        CHECK_THAT(numbers_for(model, sketch.moved(move)),
                   Catch::Approx(numbers_for(model, shifted)).margin(1e-6));
    }
}

TEST_CASE("rounding does not set a turned drawing on a grid apart from the original") {
    const double size = GENERATE(1.0, 1e5);
    Random random(23, 0);
    Sketches sketches = figures(20, 1, random);
    for (Sketch& sketch : sketches) {
        sketch = sketch.moved(
            [&](auto& at) { at = {size * std::round(3 * at[0]), size * std::round(3 * at[1]), 0}; });
    }
    const Model model = learn_sketches(sketches, {.invariant{.rotation = true}});
    for (const Sketch& sketch : sketches)
        CHECK(model.match(sketch.moved([](auto& at) { turn(at, 0, 1, 0.7); }).pattern())
                  .matches[0]
                  .similarity == 1);
}

TEST_CASE("ignoring rotation does not ignore mirroring or size") {
    const int dimensions = GENERATE(2, 3);
    Random random(15, 0);
    const Sketch original = figure(0, random, 0, dimensions);
    const Sketches learned{original, original.moved([](auto& at) { at[0] = -at[0]; }),
                           original.moved([](auto& at) { at = {2 * at[0], 2 * at[1], 2 * at[2]}; })};
    const Model model = learn_sketches(learned, {.invariant = {.rotation = true}});
    for (std::size_t index = 0; index < learned.size(); ++index) {
        const Sketch turned = learned[index].moved([&](auto& at) { turn(at, 0, dimensions - 1, 2.5); });
        const Answer answer = model.match(turned.pattern(), {.top = 2});
        CHECK(answer.matches[0].index == index);
        CHECK(answer.matches[1].similarity < answer.matches[0].similarity);
    }
}

TEST_CASE("huge and tiny coordinates work, up to a stated limit") {
    const double unit = GENERATE(1e-200, 1e99);
    const Invariance invariant = GENERATE(Invariance{}, Invariance{.rotation = true});
    CAPTURE(unit, invariant.rotation);
    Random random(16, 0);
    const auto scaled = [&](Sketches sketches) {
        for (Sketch& sketch : sketches)
            sketch = sketch.moved([&](auto& at) { at = {at[0] * unit, at[1] * unit, 0}; });
        return sketches;
    };
    const Model model = learn_sketches(scaled(figures(4, 2, random)), {.invariant = invariant});
    CHECK(share_right(model, scaled(figures(4, 2, random))) == 1);
    CHECK(is_sound(model.classify(figure(0, random).pattern())));
    CHECK_THROWS_WITH((Sketch{{{{"x", 1e300}}}}.pattern()), Catch::Contains("limited to"));
}

TEST_CASE("hubs and dense patterns get an answer that says it was cut short") {
    Sketch complete{std::vector<Cells>(70)};
    for (std::uint32_t a = 0; a < 70; ++a) {
        for (std::uint32_t b = 0; b < a; ++b) complete.links.push_back({a, b});
    }
    const Model model = learn_sketches({word("abcde").of_class("path"), star(4).of_class("star")});
    REQUIRE(model.summary().longest_chain >= 2);
    CHECK_FALSE(model.classify(star(5).pattern()).truncated);
    Random random(17, 0);
    for (const Sketch& sketch : {star(2000), complete}) {
        const Answer answer = model.classify(sketch.pattern(), {.top = 3});
        CHECK(answer.truncated);
        CHECK(is_sound(answer));
        CHECK(numbers_for(model, sketch.renumbered(random)) == numbers_of(answer));
    }
}

TEST_CASE("pen input is classified whatever its place, size, stroke order and direction") {
    const std::vector<std::vector<Stroke>> letters{{{{0, 0}, {2, 2}}, {{0, 2}, {2, 0}}},
                                                   {{{0, 2}, {2, 2}}, {{1, 2}, {1, 0}}},
                                                   {{{0, 2}, {0, 0}, {2, 0}}},
                                                   {{{0, 0}, {0, 2}, {2, 0}, {2, 2}}}};
    Random random(18, 0);
    const auto written = [&](std::size_t letter, bool backwards) {
        std::vector<Stroke> strokes = letters[letter];
        for (Stroke& stroke : strokes) {
            for (auto& point : stroke) {
                for (double& value : point)
                    value = (value + random.fraction() / 5) * (backwards ? 90 : 1) + (backwards ? 400 : 0);
            }
            if (backwards) std::ranges::reverse(stroke);
        }
        if (backwards) std::ranges::reverse(strokes);
        Pattern pattern = pattern_from_strokes(strokes);
        pattern.classes = {std::to_string(letter)};
        return pattern;
    };
    std::vector<Pattern> learned(8);
    for (std::size_t i = 0; i < learned.size(); ++i) learned[i] = written(i % 4, false);
    const Model model = learn(learned);
    for (std::size_t i = 0; i < 12; ++i) CHECK(model.classify(written(i % 4, true)).best_class == i % 4);
}

TEST_CASE("an evaluation agrees with the answers") {
    Random random(19, 0);
    const Model model = learn_sketches(figures(3, 3, random));
    std::vector<Pattern> patterns;
    for (const std::size_t number : {0, 0, 0, 1, 1, 2}) patterns.push_back(figure(number, random).pattern());
    patterns[0].classes = {"figure 1"};
    patterns[5].classes = {"never learned"};
    double loss = -std::log(1e-6);
    for (std::size_t i = 0; i < 5; ++i)
        loss -= std::log(
            std::max(model.classify(patterns[i]).probabilities[patterns[i].classes[0].back() - '0'], 1e-6));

    const Evaluation result = evaluate(model, [&](const PatternSink& sink) { sink(patterns); });
    CHECK(result.patterns == 6);
    CHECK(result.of_unlearned_classes == 1);
    CHECK(result.accuracy == Approx(4.0 / 6));
    CHECK(result.log_loss == Approx(loss / 6));
    CHECK(result.match_agreement == 1);
    CHECK(result.classes.at("figure 0").precision() == Approx(2.0 / 3));
    CHECK(result.classes.at("figure 1").recall() == Approx(2.0 / 3));
    CHECK(result.confusion == decltype(result.confusion){{{"figure 0", "figure 0"}, 2},
                                                         {{"figure 1", "figure 0"}, 1},
                                                         {{"figure 1", "figure 1"}, 2},
                                                         {{"never learned", "figure 2"}, 1}});
    CHECK(result.worst_mistakes.size() == 2);
}

TEST_CASE("folds are stratified, and never test what they learned") {
    Random random(20, 0);
    std::vector<Pattern> patterns;
    for (const Sketch& sketch : figures(6, 2, random)) patterns.push_back(sketch.pattern());
    CHECK(cross_validate(patterns, 2).accuracy == 1);  // only if each fold has one of each class
    for (std::size_t i = 0; i < patterns.size(); ++i) patterns[i].classes = {std::to_string(i)};
    const Evaluation unique = cross_validate(patterns, 3);
    CHECK(unique.patterns == 12);
    CHECK(unique.accuracy == 0);
}

TEST_CASE("learning stops when its progress report throws") {
    Random random(21, 0);
    const Sketches learned = figures(3, 5, random);
    std::set<std::string> stages;
    const auto note = [&](std::string_view stage, std::size_t, std::size_t) { stages.emplace(stage); };
    const std::string bytes = bytes_of(learn_sketches(learned, {.progress = note}));
    CHECK(stages.size() > 2);
    for (const std::string& last : stages) {
        const auto stop = [&](std::string_view stage, std::size_t, std::size_t) {
            if (stage == last) throw std::runtime_error("stopped");
        };
        CHECK_THROWS_WITH(learn_sketches(learned, {.progress = stop}), "stopped");
    }
    CHECK((bytes_of(learn_sketches(learned)) == bytes));
}

TEST_CASE("a cut or altered model is refused, or else answers as before") {
    UNDER_EITHER_RULE(options);
    Random random(22, 0);
    const std::string bytes = bytes_of(learn_sketches(figures(3, 2, random), options));
    const Sketch unknown = figure(1, random);
    const std::vector<double> expected = numbers_for(Model::from_bytes(bytes), unknown);
    for (std::size_t round = 0; round < 150; ++round) {
        const std::size_t place = round < 40   ? round
                                  : round < 60 ? bytes.size() + 39 - round
                                               : random.below(bytes.size());
        CAPTURE(place);
        REQUIRE_THROWS_AS(Model::from_bytes(std::string_view(bytes).substr(0, place)), InputError);
        std::string altered = bytes;
        altered[place] = static_cast<char>(altered[place] ^ (1 << random.below(8)));
        REQUIRE_THROWS_AS(Model::from_bytes(altered).verify(), InputError);
        try {
            const std::vector<double> numbers = numbers_for(Model::from_bytes(altered), unknown);
            REQUIRE(numbers == expected);
        } catch (const InputError& error) {
            REQUIRE_THAT(error.what(), Catch::Contains("damaged"));
        }
    }
    CHECK_THROWS_AS(Model::from_bytes(bytes + '\n'), InputError);
}

}  // namespace
}  // namespace claret::test
