#include "mapping/assignment.hpp"
#include "sketch.hpp"
#include "spatial/point_tree.hpp"

using namespace claret;
using namespace claret::test;

namespace {

Sketch scattered(Random& random, std::size_t size, int dimensions = 2) {
    Sketch sketch(size);
    sketch.dimensions = dimensions;
    for (Sketch::Part& part : sketch.parts) part.at = random_point(random, dimensions);
    return sketch;
}

/// Joins each part to its three nearest, so that relations change where parts go missing.
Sketch with_near_ties(Sketch sketch) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> ties;
    for (std::uint32_t part = 0; part < sketch.parts.size(); ++part) {
        std::vector<std::pair<double, std::uint32_t>> others;
        for (std::uint32_t other = 0; other < sketch.parts.size(); ++other) {
            const Point offset =
                sketch.parts[other].at.value_or(Point{}) - sketch.parts[part].at.value_or(Point{});
            others.emplace_back(length(offset), other);
        }
        std::partial_sort(others.begin(), others.begin() + 4, others.end());
        for (int i = 1; i < 4; ++i) ties.insert(std::minmax(part, others[i].second));
    }
    for (const auto& [source, target] : ties) sketch.ties.push_back({source, target});
    return sketch;
}

Point turned(const Point& at, double angle) {
    return {at.x * std::cos(angle) - at.y * std::sin(angle), at.x * std::sin(angle) + at.y * std::cos(angle),
            at.z};
}

double best_total(std::span<const Offer> offers, unsigned used_learned, unsigned used_unknown) {
    if (offers.empty()) return 0;
    const unsigned learned = 1U << offers[0].learned, unknown = 1U << offers[0].unknown;
    const double without = best_total(offers.subspan(1), used_learned, used_unknown);
    if ((used_learned & learned) != 0 || (used_unknown & unknown) != 0) return without;
    return std::max(without, offers[0].worth + best_total(offers.subspan(1), used_learned | learned,
                                                          used_unknown | unknown));
}

}  // namespace

TEST_CASE("deformed points map rightly, and spurious ones stay unmapped") {
    const std::size_t size = GENERATE(30, 300), missing = size / 10;
    std::size_t shared = 0, pairs = 0, right = 0, confirmed = 0, confirmed_and_right = 0;
    for (std::size_t seed = 0; seed < 900 / size; ++seed) {
        Random random(seed, 7);
        const Sketch whole = scattered(random, size);
        const double shear = 0.4 * random.fraction() - 0.2, phase = 6 * random.fraction();
        const auto deform = [&](const Point& at) {
            return Point{1.1 * at.x + shear * at.y + 5, 0.9 * at.y + 0.03 * std::sin(4 * at.x + phase)} +
                   random_point(random) * (0.05 / std::sqrt(size));
        };
        const Sketch learned = with_near_ties(whole.shuffled(random, missing));
        const Sketch unknown = with_near_ties(whole.shuffled(random, missing).moved(deform));
        for (const Sketch::Part& part : learned.parts)
            shared += std::ranges::count(unknown.parts, part.origin, &Sketch::Part::origin);
        const Verdict verdict = judge(learned, unknown);
        pairs += verdict.pairs;
        right += verdict.right;
        confirmed += verdict.confirmed;
        confirmed_and_right += verdict.confirmed_and_right;
    }
    CAPTURE(size);
    CHECK(100 * right >= 95 * shared);
    CHECK(100 * right >= 95 * pairs);
    CHECK(confirmed > 0);
    CHECK(100 * confirmed_and_right >= 98 * confirmed);
}

TEST_CASE("misses that run along one line are forgiven, as when a solid is seen from a new angle") {
    std::size_t parts = 0, right = 0;
    for (int seed = 0; seed < 30; ++seed) {
        Random random(seed, 9);
        const Sketch solid = scattered(random, 30, 3);
        const auto view = [&](double slant, std::size_t missing) {
            Sketch flat = solid.shuffled(random, missing).moved([&](const Point& at) {
                return Point{at.x + slant * at.z, at.y + 0.5 * slant * at.z};
            });
            flat.dimensions = 2;
            return with_near_ties(flat);
        };
        const Sketch learned = view(0, 0), unknown = view(0.2, 5);
        parts += unknown.parts.size();
        right += judge(learned, unknown).right;
    }
    CHECK(100 * right >= 85 * parts);  // about 78 if misses count alike in all directions
}

TEST_CASE("every motion that the invariance allows is undone") {
    const int dimensions = GENERATE(2, 3), allowed = GENERATE(range(0, 8));
    const Invariance invariance{(allowed & 1) != 0, (allowed & 2) != 0, (allowed & 4) != 0};
    for (int seed = 0; seed < 6; ++seed) {
        CAPTURE(dimensions, allowed, seed);
        Random random(seed, 8 + allowed);
        const Sketch learned = scattered(random, 5 + 5 * seed, dimensions);
        const double angle = 6.28 * random.fraction(), tilt = 6.28 * random.fraction();
        const Sketch unknown = learned.shuffled(random, seed / 2).moved([&](Point at) {
            if (invariance.mirror) at.x = -at.x;
            if (invariance.rotation) at = turned(at, angle);
            if (invariance.rotation && dimensions == 3) at = turned({at.y, at.z, at.x}, tilt);
            return at * (invariance.scale ? 40 : 1) + Point{3, -8, 0};
        });
        CHECK(judge(learned, unknown, invariance).right == unknown.parts.size());
    }
}

TEST_CASE("without invariance, a symmetric pattern maps as it stands") {
    for (std::uint32_t size = 3; size < 13; ++size) {
        CAPTURE(size);
        Random random(size, 20);
        Sketch ring(size);
        for (std::uint32_t part = 0; part < size; ++part) {
            ring.parts[part].at = turned({1, 0}, 6.283 * part / size);
            ring.ties.push_back({part, (part + 1) % size});
        }
        const auto shake = [&](const Point& at) { return at + random_point(random) * 0.1; };
        CHECK(judge(ring, ring.shuffled(random).moved(shake)).right == size);
    }
}

TEST_CASE("relations carry the mapping to parts whose positions are absent, coincident or far off") {
    const double unit = GENERATE(1.0, 1e-150, 1e99);
    for (int seed = 0; seed < 10; ++seed) {
        CAPTURE(unit, seed);
        Random random(seed, 21);
        Sketch learned = random_molecule(random, 24);
        for (Sketch::Part& part : learned.parts) {
            if (part.origin % 7 != 0) part.at = part.origin % 5 == 0 ? Point{} : random_point(random) * unit;
        }
        Sketch unknown = learned;
        for (int part = 18; part < 24; ++part) unknown.parts[part].at = random_point(random) * unit;
        unknown = unknown.shuffled(random, 1);
        CHECK(judge(learned, unknown).ties_kept == unknown.ties.size());
    }
}

TEST_CASE("the assignment is as good as the best that brute force finds") {
    Outline outline;
    const Pattern pattern = Sketch(5).pattern();
    Chains chains;
    chains.measure(pattern, {}, 0);
    outline.draw(pattern, chains, {});
    for (int seed = 0; seed < 100; ++seed) {
        Random random(seed, 22);
        std::vector<Offer> offers;
        for (std::uint32_t cell = 0; cell < 25; ++cell) {
            if (random.below(2) == 0) offers.push_back({float(random.below(9)) - 2, cell / 5, cell % 5});
        }
        Pairing pairing;
        pairing.reset(outline, outline);
        assign(offers, pairing);
        double total = 0;
        for (const Offer& offer : offers)
            total += pairing.unknown_of(offer.learned) == offer.unknown ? offer.worth : 0;
        CHECK(total == best_total(offers, 0, 0));  // whole worths lie further apart than the slack
    }
}

TEST_CASE("the point tree finds the same distances as brute force") {
    for (int seed = 0; seed < 40; ++seed) {
        Random random(seed, 23);
        std::vector<Point> points(10 * seed);
        for (Point& point : points)
            point = random.below(3) == 0 ? Point{0.5, 0.5} : random_point(random, 2 + seed % 2);
        const PointTree tree(points);
        const Point at = random_point(random);
        std::vector<double> expected, found;
        for (const Point& point : points) {
            if (dot(point - at, point - at) < 0.04) expected.push_back(dot(point - at, point - at));
        }
        std::ranges::sort(expected);
        expected.resize(std::min<std::size_t>(expected.size(), 5));
        std::array<PointTree::Neighbour, 5> buffer{};
        for (const auto& neighbour : tree.find(at, 0.04, buffer))
            found.push_back(dot(points[neighbour.part] - at, points[neighbour.part] - at));
        CHECK(found == expected);
    }
}
