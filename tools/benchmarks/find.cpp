// Measures `claret find`: the tolerant search on scenes composed of symbols, and the exact one against plain
// VF2.
#include "claret/find.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/vf2_sub_graph_iso.hpp>
#include <ctime>
#include <numbers>
#include <set>

#include "claret/read.hpp"
#include "partition/geometry.hpp"
#include "support/random.hpp"

namespace {

using namespace claret;
using PartSet = std::vector<std::uint32_t>;

/// Processor time. All work runs on one thread.
template <class Work>
double seconds_for(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Copies the parts that have a `target`, the relations among them, and their attributes other than the
/// position.
void copy_into(PatternBuilder& builder, const Pattern& pattern,
               const std::map<std::uint32_t, std::uint32_t>& target,
               std::size_t dropped_relation = SIZE_MAX) {
    for (const Attribute& attribute : pattern.part_attributes()) {
        if (attribute.name == "x" || attribute.name == "y") continue;
        for (const auto& [part, value] : attribute.cells) {
            if (target.contains(part)) builder.set_part_attribute(target.at(part), attribute.name, value);
        }
    }
    std::map<std::uint32_t, std::uint32_t> copies;
    for (std::uint32_t index = 0; index < pattern.relations().size(); ++index) {
        const auto [from, to, directed] = pattern.relations()[index];
        if (index != dropped_relation && target.contains(from) && target.contains(to))
            copies[index] = builder.add_relation(target.at(from), target.at(to), directed);
    }
    for (const Attribute& attribute : pattern.relation_attributes()) {
        for (const auto& [relation, value] : attribute.cells) {
            if (copies.contains(relation))
                builder.set_relation_attribute(copies[relation], attribute.name, value);
        }
    }
}

struct Scene {
    Pattern pattern;
    std::vector<std::pair<const Pattern*, std::set<std::uint32_t>>> symbols;
};

/// Four rows of five symbols. A third of them touch their left neighbour, half of those by sharing a part
/// with it and half through a short relation. A quarter lose a relation.
Scene compose_scene(const std::vector<Pattern>& symbols, bool turned, Random& random) {
    constexpr int rows = 4, columns = 5;
    Scene scene;
    PatternBuilder builder;
    std::vector<Point> placed;
    double top = 0;
    for (int row = 0; row < rows; ++row) {
        const std::size_t row_start = placed.size();
        std::uint32_t rightmost = 0;
        std::vector<Point> points;
        for (int column = 0; column < columns; ++column) {
            const Pattern& symbol = symbols[random.below(symbols.size())];
            Placement placement;
            placement.read(
                symbol,
                {.dimensions = 2, .invariance{}, .lowest_centre{}, .highest_centre{}, .mean_centre{}});
            points = placement.points;
            const double angle = turned ? 2 * std::numbers::pi * random.fraction() : 0;
            const double size = turned ? std::exp2(2 * random.fraction() - 1) : 1;
            for (Point& p : points)
                p = Point{p.x * std::cos(angle) - p.y * std::sin(angle),
                          p.x * std::sin(angle) + p.y * std::cos(angle)} *
                    size;
            const std::uint32_t leftmost = std::ranges::min_element(points, {}, &Point::x) - points.begin();
            const std::size_t contact = column == 0 ? 2 : random.below(6);
            const bool shares = contact == 0, joined = contact == 1;
            const double gap = placement.radius * size *
                               (shares   ? 0
                                : joined ? 0.05
                                         : 0.3 + random.fraction());
            const Point shift =
                (column == 0 ? Point{} : placed[rightmost]) + Point{gap, 0} - points[leftmost];

            std::map<std::uint32_t, std::uint32_t> target;
            std::set<std::uint32_t> parts;
            for (const std::uint32_t part : random.permutation(points.size())) {
                target[part] =
                    shares && part == leftmost ? rightmost : builder.add_part(std::to_string(placed.size()));
                if (target[part] == placed.size()) placed.push_back(points[part] + shift);
                parts.insert(target[part]);
            }
            const bool damaged = random.below(4) == 0 && !symbol.relations().empty();
            copy_into(builder, symbol, target, damaged ? random.below(symbol.relations().size()) : SIZE_MAX);
            if (joined) builder.add_relation(rightmost, target[leftmost]);
            rightmost = target[std::ranges::max_element(points, {}, &Point::x) - points.begin()];
            scene.symbols.emplace_back(&symbol, std::move(parts));
        }
        const std::span<Point> line = std::span(placed).subspan(row_start);
        const auto [low, high] = std::ranges::minmax(line, {}, &Point::y);
        for (Point& point : line) point.y += top - low.y;
        top += 1.05 * (high.y - low.y);
    }
    for (std::uint32_t part = 0; part < placed.size(); ++part) {
        builder.set_part_attribute(part, "x", placed[part].x);
        builder.set_part_attribute(part, "y", placed[part].y);
    }
    scene.pattern = std::move(builder).build();
    return scene;
}

/// An occurrence is right if it has a symbol's class, most of its parts belong to that symbol, and no other
/// occurrence has been credited with it.
std::size_t right_occurrences(const Scene& scene, const Findings& findings) {
    std::set<std::size_t> credited;
    for (const Occurrence& occurrence : findings.occurrences) {
        for (std::size_t i = 0; i < scene.symbols.size(); ++i) {
            const auto& parts = scene.symbols[i].second;
            const std::size_t inside = std::ranges::count_if(
                occurrence.mapping, [&](FoundPart pair) { return parts.contains(pair.unknown); });
            if (scene.symbols[i].first->classes == occurrence.pattern->classes &&
                2 * inside > occurrence.mapping.size())
                credited.insert(i);
        }
    }
    return credited.size();
}

bool measure_scenes(const std::vector<Pattern>& learned, const std::vector<Pattern>& symbols,
                    const LearnOptions& options) {
    const std::size_t scene_count = options.invariant.rotation ? 20 : 100;
    Random random(0, 0);
    const Finder finder(learn(learned, options));
    const double preparing = seconds_for([&] { finder.find(Pattern()); });
    double present = 0, reported = 0, right = 0, seconds = 0;
    for (std::size_t i = 0; i < scene_count; ++i) {
        const Scene scene = compose_scene(symbols, options.invariant.rotation, random);
        Findings findings;
        seconds += seconds_for([&] { findings = finder.find(scene.pattern); });
        present += scene.symbols.size();
        reported += findings.occurrences.size();
        right += right_occurrences(scene, findings);
    }
    fmt::print(
        "{:<18} precision {:.1f}%  recall {:.1f}%  {:.0f} ms a scene, after {:.0f} ms of preparation\n",
        options.invariant.rotation ? "turned and scaled" : "upright", 100 * right / reported,
        100 * right / present, 1000 * seconds / scene_count, 1000 * preparing);
    return right >= 0.95 * reported && right >= 0.95 * present;
}

/// A connected piece of a random graph of the collection, grown from a random part.
Pattern random_fragment(const std::vector<Pattern>& graphs, std::size_t size, Random& random) {
    for (;;) {
        const Pattern& whole = graphs[random.below(graphs.size())];
        if (whole.part_count() < size) continue;
        PatternBuilder builder;
        std::map<std::uint32_t, std::uint32_t> target;
        std::vector<std::uint32_t> frontier{static_cast<std::uint32_t>(random.below(whole.part_count()))};
        while (target.size() < size && !frontier.empty()) {
            std::swap(frontier[random.below(frontier.size())], frontier.back());
            const std::uint32_t part = frontier.back();
            frontier.pop_back();
            if (target.contains(part)) continue;
            target[part] = builder.add_part(std::to_string(part));
            const auto [first, last] = boost::adjacent_vertices(part, whole.graph());
            frontier.insert(frontier.end(), first, last);
        }
        if (target.size() < size) continue;
        copy_into(builder, whole, target);
        return std::move(builder).build();
    }
}

/// Each vertex holds the number of its label.
using PlainGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, std::size_t>;

std::vector<PlainGraph> plain_graphs(const std::vector<Pattern>& patterns,
                                     std::map<Value, std::size_t>& labels) {
    std::vector<PlainGraph> graphs;
    graphs.reserve(patterns.size());
    for (const Pattern& pattern : patterns) {
        PlainGraph& graph = graphs.emplace_back(pattern.part_count());
        for (const auto& [part, value] : pattern.part_attributes().at(0).cells)
            graph[part] = labels.try_emplace(value, labels.size()).first->second;
        for (const Relation& relation : pattern.relations())
            boost::add_edge(relation.source, relation.target, graph);
    }
    return graphs;
}

using Listing = std::vector<std::set<std::pair<std::size_t, PartSet>>>;

Listing plain_vf2(const std::vector<PlainGraph>& fragments, std::span<const PlainGraph> graphs) {
    Listing listing(graphs.size());
    for (std::size_t index = 0; index < fragments.size(); ++index) {
        const PlainGraph& fragment = fragments[index];
        const auto order = boost::vertex_order_by_mult(fragment);
        for (std::size_t i = 0; i < graphs.size(); ++i) {
            const auto keep = [&](const auto& images, const auto&) {
                PartSet parts(order.size());
                for (std::size_t part = 0; part < parts.size(); ++part) parts[part] = images[part];
                std::ranges::sort(parts);
                listing[i].emplace(index, std::move(parts));
                return true;
            };
            boost::vf2_subgraph_mono(fragment, graphs[i], keep, order,
                                     boost::vertices_equivalent([&](std::size_t a, std::size_t b) {
                                         return fragment[a] == graphs[i][b];
                                     }));
        }
    }
    return listing;
}

/// Claret's time includes preparing the fragments and the molecules. The plain search gets its graphs
/// ready-made.
bool measure_exact(const std::vector<Pattern>& molecules, std::size_t smallest, std::size_t largest) {
    constexpr std::size_t fragment_count = 100;
    Random random(0, smallest);
    std::vector<Pattern> fragments(fragment_count);
    for (Pattern& fragment : fragments)
        fragment = random_fragment(molecules, smallest + random.below(largest - smallest + 1), random);
    const Model model = learn(fragments);
    std::map<Value, std::size_t> labels;
    const std::vector<PlainGraph> small = plain_graphs(fragments, labels),
                                  large = plain_graphs(molecules, labels);

    const Finder finder(model);
    double plain = 0, filtered = 0;
    std::size_t count = 0;
    bool same = true;
    // In batches, as the command works, so that neither side is timed on filling memory.
    constexpr std::size_t batch = 128;
    for (std::size_t first = 0; first < molecules.size(); first += batch) {
        const std::size_t size = std::min(batch, molecules.size() - first);
        Listing expected;
        std::vector<Findings> findings;
        plain += seconds_for([&] { expected = plain_vf2(small, std::span(large).subspan(first, size)); });
        filtered += seconds_for(
            [&] { findings = finder.find(std::span(molecules).subspan(first, size), {.exact = true}); });
        for (std::size_t i = 0; i < size; ++i) {
            count += findings[i].occurrences.size();
            for (const Occurrence& occurrence : findings[i].occurrences) {
                PartSet parts;
                for (const FoundPart pair : occurrence.mapping) parts.push_back(pair.unknown);
                std::ranges::sort(parts);
                same &= expected[i].erase({occurrence.index, std::move(parts)}) == 1;
            }
            same &= expected[i].empty();
        }
    }
    fmt::print(
        "{} fragments of {} to {} parts: {} occurrences, {}; plain VF2 {:.2f} s, find --exact {:.3f} s, "
        "{:.1f} times as fast\n",
        fragment_count, smallest, largest, count, same ? "the same" : "NOT THE SAME", plain, filtered,
        plain / filtered);
    return same && plain >= 10 * filtered;
}

}  // namespace

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    if (arguments.size() >= 3 && arguments[0] == "scenes") {
        const std::vector<Pattern> learned = read_patterns({arguments[1]}),
                                   symbols = read_patterns({arguments[2]});
        const bool upright = measure_scenes(learned, symbols, {.use_classes = false});
        const bool turned = measure_scenes(learned, symbols,
                                           {.invariant{.rotation = true, .scale = true},
                                            .ignore{arguments.begin() + 3, arguments.end()},
                                            .use_classes = false});
        return upright && turned ? 0 : 1;
    }
    if (arguments.size() == 2 && arguments[0] == "exact") {
        const std::vector<Pattern> molecules = read_patterns({arguments[1]});
        const bool met = measure_exact(molecules, 4, 20);
        measure_exact(molecules, 3, 6);
        return met ? 0 : 1;
    }
    fmt::print(stderr,
               "Usage: benchmark_find scenes LEARNED SYMBOLS [ATTRIBUTE..]   the attributes are ignored in "
               "turned scenes\n"
               "       benchmark_find exact MOLECULES                        undirected, with one label on "
               "each part\n");
    return 2;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
