#include "sketch.hpp"

using namespace claret;
using namespace claret::test;

namespace {

void require_whole(const Sketch& sketch, Random& random) {
    const Verdict verdict = judge(sketch, sketch.shuffled(random));
    REQUIRE(verdict.equal == sketch.parts.size());
    REQUIRE(verdict.unmoved == sketch.parts.size());
    REQUIRE(verdict.ties_kept == sketch.ties.size());
}

template <class Joins>
Sketch joined_where(std::uint32_t size, const Joins& joins) {
    Sketch sketch(size);
    for (std::uint32_t a = 0; a < size; ++a) {
        for (std::uint32_t b = a + 1; b < size; ++b) {
            if (joins(a, b)) sketch.ties.push_back({a, b});
        }
    }
    return sketch;
}

Sketch rings_of(const std::vector<std::uint32_t>& sizes, bool directed = false) {
    Sketch sketch(std::accumulate(sizes.begin(), sizes.end(), 0U));
    std::uint32_t first = 0;
    for (const std::uint32_t size : sizes) {
        for (std::uint32_t i = 0; i < size; ++i)
            sketch.ties.push_back({first + i, first + (i + 1) % size, directed});
        first += size;
    }
    return sketch;
}

Sketch star_of(std::uint32_t size) {
    Sketch star(size);
    for (std::uint32_t leaf = 1; leaf < size; ++leaf) star.ties.push_back({0, leaf});
    return star;
}

}  // namespace

TEST_CASE("the checker notices what is wrong with a mapping") {
    Sketch path(3);
    path.parts[0].label = "end";
    path.ties = {{0, 1, true, "a"}, {1, 2, false, "b"}};
    CHECK(Verdict(path, path, {{0, 0, true}, {1, 1, true}, {2, 2, true}}).ties_kept == 2);
    const Verdict swapped(path, path, {{0, 1, true}, {1, 0, false}, {2, 2, false}});
    CHECK(swapped.ties_kept == 0);
    CHECK(swapped.equal == 1);
    CHECK(swapped.right == 1);
    CHECK(swapped.confirmed_and_right == 0);
    CHECK_FALSE(Verdict(path, path, {{0, 1, false}, {1, 1, false}}).is_one_to_one);
    CHECK_FALSE(Verdict(path, path, {{0, 0, false}, {0, 1, false}}).is_one_to_one);
}

TEST_CASE("a renumbered copy of any pattern maps back wholly") {
    for (int seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed, 0);
        Sketch sketch(random.below(14));
        const auto sometimes = [&](int feature) { return (seed >> feature & 1) != 0 && random.below(3) > 0; };
        for (Sketch::Part& part : sketch.parts) {
            if (sometimes(0)) part.label = std::to_string(random.below(2));
            if (sometimes(1)) part.at = Point{double(random.below(2)), double(random.below(2))};
            if (sometimes(2)) part.weight = 0.5 + double(random.below(2));
        }
        for (std::size_t left = random.below(2 * sketch.parts.size() + 1); left > 0; --left) {
            sketch.ties.push_back({std::uint32_t(random.below(sketch.parts.size())),
                                   std::uint32_t(random.below(sketch.parts.size())), sometimes(3),
                                   sometimes(4) ? "thick" : ""});
        }
        require_whole(sketch, random);
    }
}

TEST_CASE("copies map back wholly even where all parts look alike") {
    Random random(1, 0);
    // The rook's graph and Shrikhande's are strongly regular with the same numbers, so guesses fail late.
    const Sketch twins = joined_where(32, [](std::uint32_t a, std::uint32_t b) {
        const std::uint32_t dx = (b - a) % 4, dy = (b / 4 - a / 4) % 4;
        if (a / 16 != b / 16) return false;
        return a < 16 ? dx == 0 || dy == 0 : (dx | dy) % 2 == 1 && (dx == 0 || dy == 0 || dx == dy);
    });
    Sketch cubic = rings_of({200});
    const std::vector<std::uint32_t> ends = random.permutation(200);
    for (std::size_t i = 0; i < ends.size(); i += 2) cubic.ties.push_back({ends[i], ends[i + 1]});
    const Sketch cube = joined_where(64, [](auto a, auto b) { return std::has_single_bit(a ^ b); });
    for (const Sketch& sketch : {twins, cubic, cube, rings_of({3, 3, 6, 20, 21, 41}), rings_of({5, 7}, true),
                                 star_of(9), Sketch(7)}) {
        CAPTURE(sketch.parts.size());
        for (int round = 0; round < 4; ++round) require_whole(sketch, random);
    }
}

TEST_CASE("large patterns map wholly, also with a part missing") {
    Random random(2, 0);
    for (const Sketch& sketch : {star_of(5000), joined_where(70, [](auto, auto) { return true; }),
                                 Sketch(3000), rings_of({2000}), random_molecule(random, 2000)}) {
        CAPTURE(sketch.parts.size(), sketch.ties.size());
        require_whole(sketch, random);
        const Sketch damaged = sketch.shuffled(random, 1);
        const Verdict verdict = judge(sketch, damaged);
        CHECK(verdict.equal >= damaged.parts.size() - 3);
        CHECK(verdict.ties_kept + 3 >= damaged.ties.size());
    }
}

TEST_CASE("a molecule less an atom keeps its bonds, however it is drawn") {
    const bool is_drawn = GENERATE(false, true);
    std::size_t bonds = 0, kept = 0;
    for (int seed = 0; seed < 40; ++seed) {
        Random random(seed, 3);
        Sketch molecule = random_molecule(random, 8 + seed);
        for (Sketch::Part& part : molecule.parts) {
            if (is_drawn) part.at = random_point(random);
        }
        const Sketch damaged = molecule.shuffled(random, 1).moved([&](auto) { return random_point(random); });
        bonds += damaged.ties.size();
        kept += judge(molecule, damaged).ties_kept;
    }
    CHECK(100 * kept >= 98 * bonds);
}

TEST_CASE("parts that the other pattern lacks stay unmapped") {
    for (int seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        Random random(seed, 4);
        Sketch learned = random_molecule(random, 15), unknown = learned;
        for (const auto& [sketch, label] : {std::pair{&learned, "S"}, {&unknown, "P"}}) {
            sketch->parts.resize(17, {.label = label});
            sketch->ties.push_back({std::uint32_t(random.below(15)), 15, false, "single"});
        }
        const Verdict verdict = judge(learned, unknown.shuffled(random));
        CHECK(verdict.pairs == 15);
        CHECK(verdict.equal == 15);
    }
    CHECK(judge(Sketch(0), star_of(3)).pairs == 0);
    CHECK(judge(star_of(3), Sketch(0)).pairs == 0);
}

TEST_CASE("a part with another label is mapped where its relations leave no doubt") {
    Random random(5, 0);
    Sketch learned = rings_of({6});
    for (Sketch::Part& part : learned.parts) part.label = std::to_string(part.origin);
    Sketch unknown = learned;
    unknown.parts[2].label = "new";
    CHECK(judge(learned, unknown.shuffled(random)).right == 6);
}

TEST_CASE("directions and measurements decide between parts that relations leave alike") {
    for (int seed = 0; seed < 10; ++seed) {
        CAPTURE(seed);
        Random random(seed, 6);
        const Sketch ring = rings_of({9}, true);
        CHECK(judge(ring, ring.shuffled(random, 1)).ties_kept == 7);

        Sketch star = star_of(8);
        for (Sketch::Part& part : star.parts) part.weight = part.origin + 0.5;
        Sketch measured = star.shuffled(random);
        for (Sketch::Part& part : measured.parts) part.weight = part.origin + 0.45 + 0.1 * random.fraction();
        CHECK(judge(star, measured).right == 8);
    }
}
