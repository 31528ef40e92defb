// Learns and searches a large database, made by perturbing and recombining real patterns.
// Usage: benchmark_scale PATTERNS SIZE MODEL. Writes MODEL and prints one JSON object.

#include <fmt/format.h>
#include <sys/resource.h>

#include <boost/graph/breadth_first_search.hpp>

#include "claret/update.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"
#include "timing.hpp"

namespace {

using namespace claret;

constexpr std::uint32_t left_out = UINT32_MAX;

/// Makes pattern n from n alone: pieces of two real patterns of one class, joined, with all positions shaken.
class Breeder {
public:
    explicit Breeder(std::vector<Pattern> parents) : parents_(std::move(parents)) {
        std::erase_if(parents_, [](const Pattern& pattern) { return pattern.part_count() < 8; });
    }

    Pattern breed(std::size_t number) const {
        Random random(1, number);
        const Pattern& first = parents_[random.below(parents_.size())];
        const Pattern* second = nullptr;
        while (second == nullptr || second->classes != first.classes)
            second = &parents_[random.below(parents_.size())];
        PatternBuilder builder;
        std::uint32_t size = 0;
        copy_piece(first, random, builder, size);
        const std::uint32_t joint = size;
        copy_piece(*second, random, builder, size);
        builder.add_relation(random.below(joint), joint + random.below(size - joint), false);
        Pattern pattern = std::move(builder).build();
        pattern.name = std::to_string(number);
        pattern.classes = first.classes;
        return pattern;
    }

    std::vector<Pattern> breed(std::size_t first, std::size_t count) const {
        std::vector<Pattern> patterns(count);
        parallel_each(count, [&](std::size_t i) { patterns[i] = breed(first + i); });
        return patterns;
    }

private:
    /// The 8 to 14 parts nearest to a random one, less one relation in twenty.
    static void copy_piece(const Pattern& parent, Random& random, PatternBuilder& builder,
                           std::uint32_t& size) {
        std::vector<std::uint32_t> nearest, place(parent.part_count(), left_out);
        boost::breadth_first_search(
            parent.graph(), random.below(parent.part_count()),
            boost::visitor(boost::make_bfs_visitor(boost::write_property(
                boost::identity_property_map(), std::back_inserter(nearest), boost::on_discover_vertex()))));
        nearest.resize(std::min<std::size_t>(nearest.size(), 8 + random.below(7)));
        for (const std::uint32_t part : nearest) builder.add_part(std::to_string(place[part] = size++));
        for (const Attribute& attribute : parent.part_attributes()) {
            const std::vector<Attribute::Cell>& cells = attribute.cells;
            const bool is_position = attribute.name == "x" || attribute.name == "y";
            for (auto [part, value] : cells) {
                if (place[part] == left_out) continue;
                if (is_position) {
                    const double other = std::get<double>(cells[random.below(cells.size())].value);
                    value = std::lerp(std::get<double>(value), other, 0.2 * (random.fraction() - 0.5));
                }
                builder.set_part_attribute(place[part], attribute.name, value);
            }
        }
        std::vector<std::uint32_t> kept;
        for (const Relation& relation : parent.relations()) {
            const std::uint32_t source = place[relation.source], target = place[relation.target];
            const bool keep = source != left_out && target != left_out && random.below(20) != 0;
            kept.push_back(keep ? builder.add_relation(source, target, relation.directed) : left_out);
        }
        for (const Attribute& attribute : parent.relation_attributes()) {
            for (const auto& [relation, value] : attribute.cells) {
                if (kept[relation] != left_out)
                    builder.set_relation_attribute(kept[relation], attribute.name, value);
            }
        }
    }

    std::vector<Pattern> parents_;
};

double peak_gib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / (1 << 20U);
}

/// The share of the best matches of a search over all patterns that the default search finds too.
double recall(const Model& model, std::span<const Pattern> queries) {
    const std::vector<Answer> found = model.match(queries, {.top = 10}),
                              exact = model.match(queries, {.top = 10, .exhaustive = true});
    double hits = 0;
    for (std::size_t i = 0; i < queries.size(); ++i) {
        for (const Match& match : exact[i].matches)
            hits += static_cast<double>(std::ranges::count(found[i].matches, match.index, &Match::index));
    }
    return hits / static_cast<double>(10 * queries.size());
}

void run(const Breeder& breeder, std::size_t size, const std::filesystem::path& file) {
    constexpr std::size_t batch_size = 1000, queries = 500, checked = 100;
    const PatternSource source = [&](const auto& take) {
        for (std::size_t first = 0; first < size; first += batch_size) {
            std::vector<Pattern> batch = breeder.breed(first, std::min(batch_size, size - first));
            take(batch);
        }
    };
    const double learning = seconds_on(2, [&] { learn(source).save(file); }), memory = peak_gib();
    std::optional<Model> model;
    const double opening = seconds_on(1, [&] { model = Model::open(file); });
    const std::vector<Pattern> unknown = breeder.breed(size, queries),
                               others = breeder.breed(size + queries, queries);
    const double classifying = median_seconds_on(1, [&] { model->classify(unknown, {.top = 0}); });
    // New queries each time, so that no timing profits from learned patterns that were traced for the same
    // one.
    const double first_searches = seconds_on(1, [&] { model->match(others, {.top = 10}); });
    const double searching = seconds_on(1, [&] { model->match(unknown, {.top = 10}); });
    const double found = recall(*model, std::span(unknown).first(checked));
    const double adding = seconds_on(2, [&] {
        std::vector<Pattern> more = others;
        add(*model, [&](const auto& take) { take(more); });
    });
    const ModelSummary summary = model->summary();
    fmt::print(
        R"({{"patterns": {}, "parts": {:.1f}, "learn_s": {:.1f}, "peak_gib": {:.2f}, "file_mb": {}, "open_ms": {:.1f}, )"
        R"("class_us": {:.1f}, "first_top10_ms": {:.2f}, "top10_ms": {:.2f}, "recall": {:.3f}, "add_s": {:.1f}, )"
        R"("trees": {}, "held_out_accuracy": {:.3f}}})"
        "\n",
        size, static_cast<double>(summary.parts) / static_cast<double>(size), learning, memory,
        std::filesystem::file_size(file) / 1'000'000, 1e3 * opening, 1e6 * classifying / queries,
        1e3 * first_searches / queries, 1e3 * searching / queries, found, adding, summary.trees,
        summary.held_out_accuracy);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 4) throw std::invalid_argument("usage: benchmark_scale PATTERNS SIZE MODEL");
    run(Breeder(read_patterns({argv[1]})), std::stoul(argv[2]), argv[3]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
