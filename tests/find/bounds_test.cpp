#include <set>

#include "harness.hpp"
#include "sketch.hpp"

using namespace claret;
using namespace claret::test;

namespace {

Sketch sparse_multigraph(Random& random, std::uint32_t parts, std::size_t relations) {
    Sketch sketch{std::vector<Cells>(parts)};
    const auto any_part = [&] { return static_cast<std::uint32_t>(random.below(parts)); };
    while (sketch.links.size() < relations)
        sketch.links.push_back({any_part(), any_part(), random.below(2) == 0});
    return sketch;
}

/// Parts without relations. Each lacks a flag in `gaps` of four cases.
Sketch flagged_dust(Random& random, std::size_t parts, std::size_t gaps) {
    Sketch sketch{std::vector<Cells>(parts)};
    for (Cells& part : sketch.parts) {
        for (const char* flag : {"a", "b", "c"}) {
            if (random.below(4) >= gaps) part[flag] = random.below(2) == 0;
        }
    }
    return sketch;
}

bool is_whole(const Occurrence& occurrence, std::size_t parts) {
    const std::vector<std::uint32_t> images = images_of(occurrence);
    return occurrence.score == 1 && std::set(images.begin(), images.end()).size() == parts;
}

}  // namespace

TEST_CASE("a sparse multigraph in many pieces is found whole in a renumbered copy") {
    const bool exact = GENERATE(false, true);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed, exact);
        Random random(seed, 3);
        const Sketch sketch = sparse_multigraph(random, 70, 25 + 4 * seed);
        const Findings findings =
            finder_of({sketch}).find(sketch.renumbered(random).pattern(), {.exact = exact});
        REQUIRE(findings.occurrences.size() == 1);
        CHECK(is_whole(findings.occurrences[0], 70));
        CHECK_FALSE(findings.truncated);
    }
}

TEST_CASE("hopeless patterns share a bound, and hide no occurrence of another") {
    Random random(1, 4);
    Sketches learned(30);
    for (Sketch& sketch : learned) sketch = sparse_multigraph(random, 70, 60);
    learned.back() = sparse_multigraph(random, 70, 110);
    const Findings findings = finder_of(learned).find(learned.back().renumbered(random).pattern());
    REQUIRE(findings.occurrences.size() == 1);
    CHECK(findings.occurrences[0].index == 29);
    CHECK(is_whole(findings.occurrences[0], 70));
    CHECK(findings.truncated);
}

TEST_CASE("parts without relations are not tried in every order") {
    const bool exact = GENERATE(false, true);
    Random random(2, 4);
    const Sketch dust = flagged_dust(random, 70, GENERATE(0, 1));
    const Findings findings = finder_of({dust}).find(dust.renumbered(random).pattern(), {.exact = exact});
    REQUIRE(findings.occurrences.size() == 1);
    CHECK(is_whole(findings.occurrences[0], 70));
    CHECK_FALSE(findings.truncated);
}

TEST_CASE("each choice among alike parts without relations is one exact occurrence") {
    const Finder finder = finder_of({molecule(std::string(40, 'C') + std::string(30, 'N'), {})});
    const Findings findings =
        finder.find(molecule(std::string(31, 'N') + std::string(42, 'C'), {}).pattern(), {.exact = true});
    CHECK(findings.occurrences.size() == 31 * (42 * 41 / 2));
    CHECK_FALSE(findings.truncated);
}

TEST_CASE("an exact search without end is cut short, and later patterns are still sought", "[heavy]") {
    // Thirty separate relations do not fit into 29 triangles, which no count of chains shows.
    Sketch pairs, triangles;
    for (int i = 0; i < 30; ++i) add_piece(pairs, clique(2));
    for (int i = 0; i < 29; ++i) add_piece(triangles, clique(3));
    Sketch two_triangles;
    for (int i = 0; i < 2; ++i) add_piece(two_triangles, clique(3));
    const Findings findings = finder_of({pairs, two_triangles}).find(triangles.pattern(), {.exact = true});
    CHECK(findings.occurrences.size() == 29 * 28 / 2);
    CHECK(findings.truncated);

    // Twenty such searches use up the reserve, which leaves the last pattern its own effort.
    Sketches learned(20, pairs);
    learned.push_back(clique(3));
    const Findings after_many = finder_of(learned).find(triangles.pattern(), {.exact = true});
    CHECK(after_many.occurrences.size() == 29);
    CHECK(after_many.truncated);
}
