#include <numeric>
#include <set>

#include "harness.hpp"
#include "partition/geometry.hpp"
#include "sketch.hpp"
#include "support/random.hpp"

using namespace claret;
using namespace claret::test;

namespace {

using Images = std::vector<std::uint32_t>;

Images counting(std::uint32_t first, std::size_t count) {
    Images images(count);
    std::ranges::iota(images, first);
    return images;
}

/// A hook with no symmetry, flat or in space, after a motion.
Sketch hook(const std::function<Point(Point)>& move, bool in_space = false) {
    Sketch sketch{.links{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 1}, {3, 5}, {5, 6}}};
    for (Point point :
         {Point{0, 0, 0}, {0, 5, 2}, {0, 9, -3}, {4, 10, 0}, {3, 6, 4}, {9, 8, -2}, {8, 3, 3}}) {
        if (!in_space) point.z = 0;
        point = move(point);
        sketch.parts.push_back({{"x", point.x}, {"y", point.y}});
        if (in_space) sketch.parts.back()["z"] = point.z;
    }
    return sketch;
}

Sketch ring(std::string_view elements) {
    Sketch sketch = molecule(elements, {});
    for (std::uint32_t i = 0; i < elements.size(); ++i)
        sketch.links.push_back({i, static_cast<std::uint32_t>((i + 1) % elements.size())});
    return sketch;
}

}  // namespace

TEST_CASE("noisy copies that are wired together are each found once, with the right mapping") {
    Random random(1, 0);
    Sketch scene;
    std::set<Images> expected, found;
    for (int copy = 0; copy < 12; ++copy) {
        Sketch sketch = hook([&](Point point) {
            return point + Point{12.0 * copy + 0.4 * random.fraction(), 1000 + 0.4 * random.fraction()};
        });
        if (copy < 7) sketch.links.erase(sketch.links.begin() + copy);
        const std::uint32_t first = add_piece(scene, sketch);
        if (copy > 0) scene.links.push_back({first - 1, first});
        expected.insert(counting(first, 7));
    }
    const Findings findings = finder_of({hook(std::identity())}).find(scene.pattern());
    for (const Occurrence& occurrence : findings.occurrences) {
        found.insert(images_of(occurrence));
        const bool lacks_a_relation = occurrence.mapping[0].unknown < 7 * 7;
        CHECK((occurrence.score < 13.0 / 14) == lacks_a_relation);
    }
    CHECK(findings.occurrences.size() == 12);
    CHECK(found == expected);
}

TEST_CASE("a moved copy is found under the invariance that allows it, and under no other") {
    const bool in_space = GENERATE(false, true);
    const auto turn = [&](Point p) {
        p = {-0.6 * p.x - 0.8 * p.y, 0.8 * p.x - 0.6 * p.y, p.z};
        return in_space ? Point{p.x, 0.28 * p.y - 0.96 * p.z, 0.96 * p.y + 0.28 * p.z} : p;
    };
    for (unsigned allowed = 0; allowed < 8; ++allowed) {
        const Finder finder =
            finder_of({hook(std::identity(), in_space)},
                      {.invariant{(allowed & 1U) != 0, (allowed & 2U) != 0, (allowed & 4U) != 0}});
        for (unsigned applied = 0; applied < 8; ++applied) {
            const auto move = [&](Point p) {
                if ((applied & 4U) != 0) p.y = -p.y;
                return ((applied & 1U) != 0 ? turn(p) : p) * ((applied & 2U) != 0 ? 3 : 1) + Point{40, -7};
            };
            CAPTURE(in_space, allowed, applied);
            const Findings findings = finder.find(hook(move, in_space).pattern());
            REQUIRE(findings.occurrences.size() == ((applied & ~allowed) == 0 ? 1 : 0));
            if (findings.occurrences.empty()) continue;
            CHECK(images_of(findings.occurrences[0]) == counting(0, 7));
            CHECK(findings.occurrences[0].score == Approx(1).margin(1e-4));
        }
    }
}

TEST_CASE("rough examples of a class widen the tolerance") {
    Random random(2, 0);
    const auto rough = [&] {
        return hook([&](Point p) { return p + Point{2 * random.fraction(), 2 * random.fraction()}; });
    };
    std::vector<Pattern> examples(8);
    for (Pattern& example : examples) example = rough().pattern();
    const Finder unrelated(learn(examples));
    for (Pattern& example : examples) example.classes = {"hook"};
    const Finder classmates(learn(examples, {.use_classes = false}));
    std::size_t by_unrelated = 0, by_classmates = 0;
    for (int i = 0; i < 30; ++i) {
        const Pattern scene = rough().pattern();
        by_unrelated += unrelated.find(scene).occurrences.size();
        by_classmates += classmates.find(scene).occurrences.size();
    }
    CHECK(by_classmates == 30);
    CHECK(by_unrelated < 25);
}

TEST_CASE("a constellation without relations is found among other points") {
    Sketch stars = hook(std::identity());
    stars.links.clear();
    Sketch sky{{{{"x", -5.0}, {"y", 3.0}}, {{"x", 5.0}, {"y", 1.0}}, {}}};
    add_piece(sky, stars);
    const Findings findings = finder_of({stars}).find(sky.pattern());
    REQUIRE(findings.occurrences.size() == 1);
    CHECK(images_of(findings.occurrences[0]) == counting(3, 7));
}

TEST_CASE("groups are found in a molecule without positions") {
    const Sketch nitro = molecule("NOO", {{0, 1}, {0, 2}});
    const Finder finder =
        finder_of({ring("CCCCCC"), nitro, molecule("SOO", {{0, 1}, {0, 2}}), ring("CCNCO")});

    SECTION("fused rings are two places") {
        Sketch scene = ring("CCCCCCCCCC");
        scene.links.push_back({0, 5});
        scene.links.push_back({2, add_piece(scene, nitro)});
        std::set<std::pair<std::size_t, std::set<std::uint32_t>>> found;
        for (const Occurrence& occurrence : finder.find(scene.pattern()).occurrences) {
            const Images images = images_of(occurrence);
            CHECK(found.emplace(occurrence.index, std::set(images.begin(), images.end())).second);
            CHECK(occurrence.score == 1);
        }
        CHECK(found == decltype(found){{0, {0, 1, 2, 3, 4, 5}}, {0, {0, 5, 6, 7, 8, 9}}, {1, {10, 11, 12}}});
    }
    SECTION("any one relation of a ring may be missing") {
        for (int missing = 0; missing < 5; ++missing) {
            Sketch scene = ring("CCNCO");
            scene.links.erase(scene.links.begin() + missing);
            const Findings findings = finder.find(scene.pattern());
            REQUIRE(findings.occurrences.size() == 1);
            CHECK(findings.occurrences[0].index == 3);
            CHECK(findings.occurrences[0].score == Approx(0.9));
        }
    }
    SECTION("a wrong label costs the part and half of its relations") {
        const Findings findings = finder.find(ring("CCCPCC").pattern());
        REQUIRE(findings.occurrences.size() == 1);
        CHECK(findings.occurrences[0].score == Approx(10.0 / 12));
    }
    SECTION("a small group must be whole") {
        CHECK(
            finder.find(molecule("NOCPOO", {{0, 1}, {0, 2}, {3, 4}, {3, 5}}).pattern()).occurrences.empty());
    }
}

TEST_CASE("measurements may stray by their spread") {
    const auto path = [](double a, double b, double c) {
        return Sketch{{{{"v", a}}, {{"v", b}}, {{"v", c}}}, {{0, 1}, {1, 2}}};
    };
    const Finder finder = finder_of({path(1.5, 5.5, 9.5), path(9.1, 1.2, 3.3)});
    const Findings near = finder.find(path(9.9, 5.2, 1.9).pattern());
    REQUIRE(near.occurrences.size() == 1);
    CHECK(images_of(near.occurrences[0]) == Images{2, 1, 0});
    CHECK(finder.find(path(20, 30, 40).pattern()).occurrences.empty());
}

TEST_CASE("any pattern is found whole in a renumbered copy of itself") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed, 2);
        const std::size_t size = 1 + random.below(12);
        const Images order = random.permutation(size);
        Sketch sketch, copy;
        copy.parts.resize(size);
        for (std::size_t part = 0; part < size; ++part) {
            sketch.parts.push_back({{"kind", random.below(2) == 0}});
            if (seed % 2 == 0)
                sketch.parts.back().insert({{"x", random.fraction()}, {"y", random.fraction()}});
            copy.parts[order[part]] = sketch.parts.back();
        }
        for (std::size_t left = random.below(2 * size); left > 0; --left) {
            const std::uint32_t from = random.below(size), to = random.below(size);
            sketch.links.push_back({from, to, random.below(2) == 0});
            copy.links.push_back({order[from], order[to], sketch.links.back().directed});
        }
        CAPTURE(seed);
        const Finder finder = finder_of({sketch, Sketch()});
        const Findings findings = finder.find(copy.pattern());
        REQUIRE(findings.occurrences.size() == 1);
        CHECK(findings.occurrences[0].score == Approx(1));
        CHECK(findings.occurrences[0].mapping.size() == size);
        CHECK(finder.find(Pattern()).occurrences.empty());
    }
}
