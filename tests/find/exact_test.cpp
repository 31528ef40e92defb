#include <set>

#include "harness.hpp"
#include "sketch.hpp"
#include "support/random.hpp"

using namespace claret;
using namespace claret::test;

namespace {

using Parts = std::vector<std::uint32_t>;

Sketch random_sketch(Random& random, std::size_t parts, std::size_t links, std::size_t labels) {
    const auto attributes = [&] {
        Cells drawn;
        if (labels > 0 && random.below(5) > 0)
            drawn["kind"] = std::string(1, static_cast<char>('a' + random.below(labels)));
        if (labels > 1 && random.below(3) == 0) drawn["size"] = static_cast<double>(random.below(2));
        return drawn;
    };
    Sketch sketch;
    for (std::size_t i = 0; i < parts; ++i) sketch.parts.push_back(attributes());
    for (std::size_t i = 0; parts > 0 && i < links; ++i) {
        const std::uint32_t from = random.below(parts), to = random.below(parts);
        sketch.links.push_back({from, to, random.below(2) == 0, attributes()});
    }
    return sketch;
}

std::vector<Sketch::Link> arcs_of(const Sketch& sketch) {
    std::vector<Sketch::Link> arcs = sketch.links;
    for (const Sketch::Link& link : sketch.links) {
        if (!link.directed && link.source != link.target)
            arcs.push_back({link.target, link.source, true, link.cells});
    }
    return arcs;
}

/// The definition of an occurrence, with no cleverness.
class BruteForce {
public:
    BruteForce(const Sketch& learned, const Sketch& scene)
        : learned_(learned),
          scene_(scene),
          wanted_(arcs_of(learned)),
          held_(arcs_of(scene)),
          used_(held_.size()) {}

    bool accepts(const Parts& images) {
        for (std::size_t part = 0; part < images.size(); ++part) {
            if (!std::ranges::includes(scene_.parts[images[part]], learned_.parts[part])) return false;
        }
        return place_arcs(images, 0);
    }

    void collect(Parts images, std::set<Parts>& sets) {
        if (images.size() == learned_.parts.size()) {
            if (images.empty() || !accepts(images)) return;
            std::ranges::sort(images);
            sets.insert(images);
            return;
        }
        for (std::uint32_t at = 0; at < scene_.parts.size(); ++at) {
            if (std::ranges::count(images, at) > 0) continue;
            images.push_back(at);
            collect(images, sets);
            images.pop_back();
        }
    }

private:
    bool place_arcs(const Parts& images, std::size_t next) {
        if (next == wanted_.size()) return true;
        bool placed = false;
        for (std::size_t i = 0; i < held_.size() && !placed; ++i) {
            if (held_[i].source != images[wanted_[next].source] ||
                held_[i].target != images[wanted_[next].target] || used_[i] ||
                !std::ranges::includes(held_[i].cells, wanted_[next].cells))
                continue;
            used_[i] = true;
            placed = place_arcs(images, next + 1);
            used_[i] = false;
        }
        return placed;
    }

    const Sketch &learned_, &scene_;
    std::vector<Sketch::Link> wanted_, held_;
    std::vector<bool> used_;
};

}  // namespace

TEST_CASE("the exact search agrees with brute force on loops, parallel and directed relations") {
    std::size_t occurrences = 0;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Random random(seed, 0);
        std::vector<Sketch> learned(25);
        for (Sketch& sketch : learned)
            sketch = random_sketch(random, random.below(5), random.below(6), seed % 3);
        const Finder finder = finder_of(learned);
        for (int round = 0; round < 12; ++round) {
            const Sketch scene = random_sketch(random, random.below(7), random.below(30), seed % 3);
            const Findings findings = finder.find(scene.pattern(), {.exact = true});
            CHECK_FALSE(findings.truncated);
            std::vector<std::multiset<Parts>> found(learned.size());
            for (const Occurrence& occurrence : findings.occurrences) {
                Parts images = images_of(occurrence);
                REQUIRE(BruteForce(learned[occurrence.index], scene).accepts(images));
                std::ranges::sort(images);
                found[occurrence.index].insert(images);
            }
            for (std::size_t index = 0; index < learned.size(); ++index) {
                CAPTURE(seed, round, index);
                std::set<Parts> expected;
                BruteForce(learned[index], scene).collect({}, expected);
                REQUIRE(std::ranges::equal(found[index], expected));
                occurrences += expected.size();
            }
        }
    }
    CHECK(occurrences > 2000);
}

TEST_CASE("a large scene of many pieces has the occurrences of its pieces") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed, 1);
        std::vector<Sketch> learned(12), pieces(80);
        for (Sketch& sketch : learned) {
            sketch = random_sketch(random, 2 + random.below(5), random.below(3), seed % 3);
            for (std::uint32_t part = 1; part < sketch.parts.size(); ++part)
                sketch.links.push_back(
                    {part, static_cast<std::uint32_t>(random.below(part)), random.below(2) == 0});
        }
        const Finder finder = finder_of(learned);
        Sketch scene;
        std::multiset<std::pair<std::size_t, std::set<std::uint32_t>>> expected, found;
        const auto note = [&](auto& listing, const Sketch& sketch, std::uint32_t first) {
            for (const Occurrence& occurrence : finder.find(sketch.pattern(), {.exact = true}).occurrences) {
                std::set<std::uint32_t> parts;
                for (const std::uint32_t at : images_of(occurrence)) parts.insert(first + at);
                listing.emplace(occurrence.index, parts);
            }
        };
        for (Sketch& piece : pieces) {
            piece = random_sketch(random, 8, 16, seed % 3);
            note(expected, piece, add_piece(scene, piece));
        }
        note(found, scene, 0);
        CHECK(expected.size() > 50);
        CHECK((found == expected));
    }
}

TEST_CASE("a pattern in two pieces is found anywhere in a large scene") {
    Sketch scene = molecule(std::string(300, 'C') + "NONOS", {{300, 301}, {302, 303}, {0, 304}});
    CHECK(finder_of({molecule("NOS", {{0, 1}})}).find(scene.pattern(), {.exact = true}).occurrences.size() ==
          2);
}

TEST_CASE("dense scenes and hubs lose nothing") {
    const Findings triangles = finder_of({clique(3)}).find(clique(30).pattern(), {.exact = true});
    CHECK(triangles.occurrences.size() == 30 * 29 * 28 / 6);
    CHECK_FALSE(triangles.truncated);

    Sketch star = molecule(std::string(15, 'C'), {});
    for (std::uint32_t leaf = 1; leaf < 15; ++leaf) star.links.push_back({0, leaf});
    const Findings itself = finder_of({star}).find(star.pattern(), {.exact = true});
    CHECK(itself.occurrences.size() == 1);
    CHECK_FALSE(itself.truncated);
}

TEST_CASE("findings say when the limit left some out") {
    const Finder finder = finder_of({clique(3), clique(2)});
    for (const std::size_t limit : {0, 5, 10, 19, 20, 21}) {
        const Findings findings = finder.find(clique(5).pattern(), {.exact = true, .limit = limit});
        CHECK(findings.occurrences.size() == std::min<std::size_t>(limit, 20));
        CHECK(findings.truncated == (limit < 20));
    }
}

TEST_CASE("the exact search passes over positions and ignored attributes") {
    const Sketch learned{{{{"x", 0.0}, {"y", 0.0}, {"mass", 1.0}}, {{"x", 1.0}, {"y", 0.0}, {"mass", 1.0}}},
                         {{0, 1}}};
    Sketch scene = learned;
    scene.parts[1]["y"] = 50.0;
    CHECK(finder_of({learned}).find(scene.pattern(), {.exact = true}).occurrences.size() == 1);
    scene.parts[1]["mass"] = 1.001;
    CHECK(finder_of({learned}).find(scene.pattern(), {.exact = true}).occurrences.empty());
    CHECK(finder_of({learned}, {.ignore{"mass"}}).find(scene.pattern(), {.exact = true}).occurrences.size() ==
          1);
}
