// The published method and its fast paths, against plain versions written from the definitions.
#include <hwy/targets.h>

#include <nlohmann/json.hpp>
#include <set>

#include "claret/read.hpp"
#include "matching/pair_matcher.hpp"
#include "model/model_parts.hpp"
#include "sketches.hpp"

namespace claret::test {
namespace {

using Matrix = std::vector<std::string>;
using PartList = std::vector<std::uint32_t>;

Matrix matrix_of(const Matching& matching, bool (Matching::*cell)(std::uint32_t, std::uint32_t) const,
                 std::size_t rows, std::size_t columns) {
    Matrix matrix(rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column)
            matrix[row] += (matching.*cell)(row, column) ? '1' : '0';
    }
    return matrix;
}

struct PlainMatching {
    Matrix constraint, evidence;
    std::set<std::uint32_t> needed_rows{}, needed_columns{};

    PlainMatching(std::size_t rows, std::size_t columns)
        : constraint(rows, std::string(columns, '1')), evidence(rows, std::string(columns, '0')) {}

    void apply(const Statement& statement) {
        const auto [p, q] = statement;
        for (std::uint32_t row = 0; row < constraint.size(); ++row) {
            for (std::uint32_t column = 0; column < constraint[row].size(); ++column) {
                const bool in_p = std::ranges::count(p, row) > 0, in_q = std::ranges::count(q, column) > 0;
                if (p.size() <= q.size() && in_p && !in_q) constraint[row][column] = '0';
                if (p.size() >= q.size() && in_q && !in_p) constraint[row][column] = '0';
                if (in_p && in_q) evidence[row][column] = '1';
            }
        }
        if (p.size() <= q.size()) needed_rows.insert(p.begin(), p.end());
        if (p.size() >= q.size()) needed_columns.insert(q.begin(), q.end());
    }

    bool is_consistent() const {
        const auto row_has_one = [&](std::uint32_t row) { return constraint[row].contains('1'); };
        const auto column_has_one = [&](std::uint32_t column) {
            return std::ranges::any_of(constraint,
                                       [&](const std::string& row) { return row[column] == '1'; });
        };
        return std::ranges::all_of(needed_rows, row_has_one) &&
               std::ranges::all_of(needed_columns, column_has_one);
    }
};

/// Every chain of up to `longest` relations, as the parts that it visits.
std::multiset<PartList> plain_chains(const Sketch& sketch, std::size_t longest) {
    std::multiset<PartList> found;
    const auto walk = [&](const auto& again, const PartList& path) -> void {
        found.insert(path);
        if (path.size() > longest || (path.size() == 2 && path[0] == path[1])) return;
        const auto step = [&](std::uint32_t from, std::uint32_t to) {
            if (from != path.back() || (path.size() > 1 && std::ranges::count(path, to) > 0)) return;
            PartList longer = path;
            longer.push_back(to);
            again(again, longer);
        };
        for (const Sketch::Link& link : sketch.links) {
            step(link.source, link.target);
            if (!link.directed && link.source != link.target) step(link.target, link.source);
        }
    };
    for (std::uint32_t part = 0; part < sketch.parts.size(); ++part) walk(walk, {part});
    return found;
}

PartList parts_along(const Chains& chains, std::uint32_t chain) {
    PartList path =
        chain < chains.part_count() ? PartList{} : parts_along(chains, chains.all()[chain].prefix);
    path.push_back(chains.all()[chain].target);
    return path;
}

/// The counts that p(U, L) runs over.
std::map<std::uint32_t, double> count_map(const Model& model, const Pattern& pattern) {
    Footprint footprint;
    Tracer().trace(pattern, model.parts().settings.schema, model.parts().partitions, Tracer::with_ends,
                   footprint);
    std::map<std::uint32_t, double> counts;
    for (const auto [partition, chains] : footprint.counts) counts[partition] = chains;
    return counts;
}

/// Runs `check` once with each instruction set that this processor has.
template <class Check>
void on_every_target(const Check& check) {
    struct Restorer {
        ~Restorer() { hwy::SetSupportedTargetsForTest(0); }
    } const restorer;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        INFO(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
}

void check_pruning(const Model& model, std::span<const Pattern> unknown) {
    for (const Pattern& pattern : unknown) {
        const Answer pruned = model.classify(pattern, {.top = 3});
        const Answer full = model.classify(pattern, {.top = 0, .exhaustive = true});
        for (std::size_t index = 0; index < full.probabilities.size(); ++index)
            REQUIRE(pruned.probabilities[index] == Approx(full.probabilities[index]).margin(0.001));
        const Answer best = model.match(pattern, {.top = 3}),
                     all = model.match(pattern, {.top = 3, .exhaustive = true});
        for (std::size_t rank = 0; rank < 3; ++rank) {
            REQUIRE(best.matches[rank].index == all.matches[rank].index);
            REQUIRE(best.matches[rank].probability == Approx(all.matches[rank].probability).margin(0.01));
        }
    }
}

TEST_CASE("the published example gives the published matrices") {
    SHARED_OR_SKIP(file, "specs/matching/vectors.json");
    const auto vectors = nlohmann::json::parse(file_bytes(file));
    for (const auto& example : vectors["cases"]) {
        INFO(example["apply"].dump());
        Matching matching;
        matching.reset(4, 3);
        PlainMatching plain(4, 3), before = plain;
        bool joined = true;
        for (const auto& name : example["apply"]) {
            const auto& given = vectors["statements"][name.get<std::string>()];
            PartList learned = given["learned"], unknown = given["unknown"];
            for (PartList* parts : {&learned, &unknown}) {
                for (std::uint32_t& part : *parts) --part;
            }
            const Statement statement{learned, unknown};
            joined = matching.join({&statement, 1});
            before = plain;
            plain.apply(statement);
        }
        CHECK(joined == example["compatible"].get<bool>());
        CHECK(plain.constraint == example["constraint"].get<Matrix>());
        CHECK(matrix_of(matching, &Matching::constraint, 4, 3) == (joined ? plain : before).constraint);
        CHECK(matrix_of(matching, &Matching::evidence, 4, 3) ==
              (joined ? example["evidence"].get<Matrix>() : before.evidence));
        if (joined) CHECK(matrix_of(matching, &Matching::maps, 4, 3) == example["mapping"].get<Matrix>());
    }
}

TEST_CASE("the cost gives the published probabilities") {
    SHARED_OR_SKIP(file, "specs/matching/vectors.json");
    const auto vectors = nlohmann::json::parse(file_bytes(file))["probability"];
    const Cost cost{.p0 = vectors["p0"], .relative = false, .valency = vectors["valency"]};
    std::vector<double> products(3, 1);
    for (const auto& partition : vectors["partitions"]) {
        const int extensions = partition["extensions"];
        CHECK(cost.branching(extensions) == Approx(partition["v_l"].get<double>()));
        const auto mass = [&](std::uint64_t chains) {
            ChainsByExtensions all{};
            all[extensions] = chains;
            return cost.mass(all);
        };
        const std::uint64_t unknown = partition["unknown"];
        std::vector<double> numerators;
        for (const std::uint64_t learned : partition["learned"])
            numerators.push_back(
                std::exp(cost.log_probability(mass(unknown + learned), mass(std::min(unknown, learned)))));
        for (std::size_t i = 0; i < 3; ++i) {
            const double p = numerators[i] / std::reduce(numerators.begin(), numerators.end());
            CHECK(p == Approx(partition["p_i"][i].get<double>()).epsilon(1e-12));
            products[i] *= p;
        }
    }
    for (std::size_t i = 0; i < 3; ++i)
        CHECK(products[i] == Approx(vectors["p"][i].get<double>()).epsilon(1e-12));
    CHECK(products[2] / std::reduce(products.begin(), products.end()) ==
          Approx(vectors["P"]["B"].get<double>()).epsilon(1e-12));
}

TEST_CASE("a matching agrees with plain matrices on random statements") {
    Random random(1, 0);
    Matching matching;  // reused, as in a search
    std::array<int, 2> outcomes{};
    for (int round = 0; round < 600; ++round) {
        const std::size_t rows = 1 + random.below(7), columns = 1 + random.below(round % 20 == 0 ? 140 : 7);
        const auto some_of = [&](std::size_t size) {
            PartList parts = random.permutation(size);
            parts.resize(1 + random.below(std::min<std::size_t>(size, 4)));
            return parts;
        };
        matching.reset(rows, columns);
        PlainMatching plain(rows, columns);
        for (int step = 0; step < 8; ++step) {
            const std::array lists{some_of(rows), some_of(columns), some_of(rows), some_of(columns)};
            const std::array statements{Statement{lists[0], lists[1]}, Statement{lists[2], lists[3]}};
            PlainMatching tried = plain, fresh(rows, columns);
            for (const Statement& statement : statements) {
                tried.apply(statement);
                fresh.apply(statement);
            }
            const bool joins = tried.is_consistent() && fresh.is_consistent();
            if (joins) plain = tried;
            ++outcomes[joins ? 1 : 0];
            CAPTURE(round, step);
            REQUIRE(matching.join(statements) == joins);
            REQUIRE(matrix_of(matching, &Matching::constraint, rows, columns) == plain.constraint);
            REQUIRE(matrix_of(matching, &Matching::evidence, rows, columns) == plain.evidence);
        }
    }
    CHECK(std::min(outcomes[0], outcomes[1]) > 500);
}

TEST_CASE("a partition that contradicts better supported ones counts as missing") {
    const Model model = learn_sketches({word("abc"), word("abd")});
    const auto footprint = [](const std::vector<PartSet>& parts) {
        Footprint made{.counts = {{0, 1}}, .ends = {{}}, .pool = {}, .part_count = 3};
        for (const PartSet part : parts) {
            made.counts.push_back({static_cast<std::uint32_t>(made.counts.size()), 1});
            made.ends.push_back({part, part});
        }
        return made;
    };
    const Footprint unknown = footprint({0b010, 0b001, 0b001, 0b100});
    PairMatcher matcher;
    matcher.start(unknown, model.parts().partitions);
    const ChainsByExtensions common = matcher.match(footprint({0b001, 0b001, 0b001, 0b100}));
    CHECK(std::reduce(common.begin(), common.end()) == 4);
    CHECK(matrix_of(matcher.matching(), &Matching::maps, 3, 3) == Matrix{"100", "000", "001"});
}

TEST_CASE("chains and counts agree with plain enumeration") {
    Random random(2, 0);
    const Model model = learn_sketches(classed_tangles(random, 24));
    const ModelParts& parts = model.parts();
    const auto nodes = parts.partitions.nodes();
    const auto column = [&](const std::string& name) {
        return std::ranges::find(parts.columns[part_scope], name, &Column::name) -
               parts.columns[part_scope].begin();
    };
    for (int round = 0; round < 30; ++round) {
        CAPTURE(round);
        const Sketch sketch = tangle(random, round == 0 ? 150 : 7);
        const Pattern pattern = sketch.pattern();
        Chains chains;
        chains.measure(pattern, parts.settings.schema, max_chain_relations);
        std::multiset<PartList> listed;
        for (std::uint32_t chain = 0; chain < chains.all().size(); ++chain) {
            const PartList path = parts_along(chains, chain);
            listed.insert(path);
            REQUIRE(chains.all()[chain].source == path.front());
            const Cells& last = sketch.parts[path.back()];
            const double mass = chains.value(chain, part_scope, column("mass"));
            REQUIRE((last.contains("mass") ? mass == std::get<double>(last.at("mass")) : std::isnan(mass)));
        }
        REQUIRE(listed == plain_chains(sketch, max_chain_relations));
        for (std::uint32_t part = 0; part < sketch.parts.size(); ++part) {
            const auto leaves_it = [&](const PartList& path) { return path.size() == 2 && path[0] == part; };
            REQUIRE(chains.value(part, part_scope, column("degree")) ==
                    std::ranges::count_if(listed, leaves_it));
        }

        std::vector<std::uint32_t> expected(nodes.size());
        expected[0] = 1;
        const auto drop = [&](const auto& again, std::uint32_t chain, std::uint32_t partition) -> void {
            ++expected[partition];
            const Node& node = nodes[partition];
            const Chain& own = chains.all()[chain];
            if (node.kind == Node::extension) {
                for (auto longer = own.first_extension; longer < own.end_of_extensions; ++longer)
                    again(again, longer, node.child);
            } else if (node.kind != Node::leaf) {
                const double value = chains.value(chain, node.scope, node.column);
                const bool passes = node.kind == Node::equal ? value == node.value : value <= node.value;
                again(again, chain, passes ? node.child : node.child + 1);
            }
        };
        for (const std::uint32_t root : parts.partitions.roots()) {
            for (std::uint32_t part = 0; part < sketch.parts.size(); ++part) drop(drop, part, root);
        }
        on_every_target([&] {
            std::vector<std::uint32_t> found(nodes.size());
            std::size_t in_signatures = 0;
            for (const auto [partition, count] : model.counts(pattern)) {
                if (partition < nodes.size()) found[partition] = count;
                if (partition >= nodes.size()) in_signatures += count;
            }
            REQUIRE((found == expected));
            REQUIRE(in_signatures == sketch.parts.size() * parts.partitions.signature_depths());
        });
    }
}

TEST_CASE("the count index gives plain sums, whatever the instruction set") {
    constexpr std::uint32_t partitions = 40;
    Random random(3, 0);
    const auto random_row = [&] {
        std::vector<Count> row;
        for (std::uint32_t partition = 0; partition < partitions; ++partition) {
            // From common to rare, with counts below, at and beyond what a byte holds.
            const std::array<std::size_t, 4> sizes{1 + random.below(3), 1 + random.below(200),
                                                   254 + random.below(4), 70'000};
            if (random.below(1 + partition * partition / 16) == 0)
                row.push_back({partition, static_cast<std::uint32_t>(sizes[random.below(4)])});
        }
        return row;
    };
    for (const std::size_t size : {1, 63, 64, 65, 2100}) {
        CountRows rows(size);
        std::ranges::generate(rows, random_row);
        Sections sections;
        CountIndex::put_into(sections, rows, partitions);
        const CountIndex index(sections, size, partitions);
        for (int query = 0; query < 6; ++query) {
            const std::vector<Count> unknown = query == 0 ? rows.back() : random_row();
            std::vector<std::uint32_t> own(partitions), expected(size), found;
            for (const auto [partition, chains] : unknown) own[partition] = chains;
            for (std::size_t i = 0; i < size; ++i) {
                for (const auto [partition, chains] : rows[i])
                    expected[i] += std::min(chains, own[partition]);
            }
            on_every_target([&] {
                index.shared_chains(unknown, found);
                found.resize(size);
                REQUIRE((found == expected));
            });
        }
    }
}

TEST_CASE("answers have the same bits with every instruction set") {
    Random random(4, 0);
    const Model model = learn_sketches(figures(21, 1, random), {.rule = Rule::weighted});
    const Sketch unknown = figure(3, random, 0.2);
    const std::vector<double> expected = numbers_for(model, unknown);
    on_every_target([&] { CHECK(numbers_for(model, unknown) == expected); });
}

TEST_CASE("with P0 given, probabilities follow the formulas") {
    // Rings with chords, in which so many parts look alike that no partition can be refused.
    const auto ring = [](std::uint32_t size, std::uint32_t chord, const std::string& name) {
        Sketch sketch{{}, {}, {name}};
        for (std::uint32_t part = 0; part < size; ++part) {
            sketch.parts.push_back({{"odd", part % 2 == 1}});
            sketch.links.push_back({part, (part + 1) % size});
            if (chord > 0 && part % 2 == 0) sketch.links.push_back({part, (part + chord) % size});
        }
        return sketch;
    };
    const Sketches learned{ring(20, 0, "A"), ring(24, 2, "A"), ring(22, 3, "B"), ring(26, 4, "B"),
                           ring(20, 5, "C")};
    constexpr double p0 = 2e-5;
    const Model model = learn_sketches(learned, {.rule = Rule::sum, .p0 = p0});
    REQUIRE(model.summary().longest_chain >= 2);
    double arcs = 0, parts = 0;
    std::vector<std::map<std::uint32_t, double>> counts;
    for (const Sketch& sketch : learned) {
        arcs += 2.0 * sketch.links.size();
        parts += sketch.parts.size();
        counts.push_back(count_map(model, sketch.pattern()));
    }
    const Pattern unknown = ring(22, 2, "").pattern();
    auto own = count_map(model, unknown);
    std::vector<double> logs(learned.size());
    for (std::uint32_t partition = 0; partition < model.summary().partitions; ++partition) {
        double v = 1;
        for (int j = 0; j < model.parts().partitions.relations(partition) - 1; ++j)
            v *= std::max(arcs / parts - j, 1.0);
        for (std::size_t i = 0; i < logs.size(); ++i)
            logs[i] -= p0 * std::abs(own[partition] - counts[i][partition]) / v;
    }
    std::vector<double> by_class(3);
    for (std::size_t i = 0; i < logs.size(); ++i)
        by_class[learned[i].classes[0][0] - 'A'] += std::exp(logs[i]);
    const double total = std::reduce(by_class.begin(), by_class.end());

    const Answer answer = model.classify(unknown, {.top = 5});
    for (std::size_t c = 0; c < 3; ++c) {
        CHECK(by_class[c] / total > 0.01);
        CHECK(answer.probabilities[c] == Approx(by_class[c] / total).margin(0.001));
    }
    REQUIRE(answer.matches.size() == 5);
    for (const Match& match : answer.matches) {
        CHECK(match.log_probability == Approx(logs[match.index]).epsilon(1e-9));
        CHECK(match.probability == Approx(std::exp(logs[match.index]) / total).epsilon(1e-9));
    }
}

TEST_CASE("pruning keeps to its tolerance on noisy figures with one or two classes") {
    Random random(5, 0);
    Sketches learned = figures(4, 12, random, 0.35);
    const bool several = GENERATE(false, true);
    for (std::size_t i = 0; several && i < learned.size(); i += 3) learned[i].classes.emplace_back("extra");
    std::vector<Pattern> unknown;
    for (const Sketch& sketch : figures(4, 3, random, 0.35)) unknown.push_back(sketch.pattern());
    check_pruning(learn_sketches(learned, {.rule = Rule::sum}), unknown);
}

TEST_CASE("pruning keeps to its tolerance on noisy letters") {
    SHARED_OR_SKIP(folder, "data/sets/letter-high");
    const auto every = [&](std::size_t step, const char* file) {
        std::vector<Pattern> all = read_patterns({folder / file}), some;
        for (std::size_t i = 0; i < all.size(); i += step) some.push_back(all[i]);
        return some;
    };
    check_pruning(learn(every(4, "train.jsonl.gz"), {.rule = Rule::sum}), every(37, "test.jsonl.gz"));
}

}  // namespace
}  // namespace claret::test
