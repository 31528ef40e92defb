#include <tbb/global_control.h>

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "cases/weight.hpp"
#include "claret/cases.hpp"
#include "claret/error.hpp"
#include "harness.hpp"

using namespace claret;
using namespace claret::cases;
using Catch::Contains;

namespace {

constexpr std::array all_boosts{Boost::exact, Boost::blend, Boost::window};

Diagnosis diagnose_text(std::string_view table, std::string_view input, const Options& options = {}) {
    return diagnose(parse_table(table), parse_evidence(input), options);
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

struct Problem {
    Table table;
    Evidence evidence;  // each event once, in table order
};

Problem random_problem(unsigned seed, std::size_t cases, std::size_t events) {
    std::mt19937 random(seed);
    const auto share = [&] {
        return random() % 2 == 0 ? double(random() % 3) / 2 : double(random() % 997) / 997;
    };
    const std::vector<std::vector<std::string>> outcomes{{"a"}, {"b"}, {"c"}, {"a", "b"}, {"b", "a"}};
    Problem problem;
    for (std::size_t e = 0; e < events; ++e) {
        problem.table.events.push_back("e" + std::to_string(e));
        problem.evidence.observations.push_back({problem.table.events.back(), share()});
    }
    for (std::size_t i = 0; i < cases; ++i) {
        std::vector<Cell> cells(events);
        for (Cell& cell : cells) {
            cell = {share(), random() % 3 == 0 ? share() : 1};
            if (i % 3 == 2) cell = {std::round(cell.confidence), std::round(cell.relevance)};
        }
        problem.table.cases.push_back({outcomes[random() % outcomes.size()], double(random() % 6), cells});
    }
    return problem;
}

template <class Number>
double plain_probability(const Table& table, const std::vector<Number>& weights, const std::string& name) {
    Number sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (std::ranges::count(table.cases[i].hypotheses, name) > 0) sum += weights[i];
    }
    return sum == 0 ? 0 : sum / std::accumulate(weights.begin(), weights.end(), Number(0));
}

using State = std::vector<long double>;

/// One boosting step, straight from its definition.
State defined_step(const Table& table, std::size_t event, bool value, State x) {
    using Outcome = std::set<std::string>;
    std::map<Outcome, long double> agree, disagree;
    std::vector<Outcome> outcome;
    State a, b;
    for (const Case& item : table.cases) {
        const long double r = item.cells[event].relevance, tc = item.cells[event].confidence;
        const long double t = value ? tc : 1 - tc;
        outcome.emplace_back(item.hypotheses.begin(), item.hypotheses.end());
        a.push_back(1 - r + r * t);
        b.push_back(r * (1 - t));
        agree[outcome.back()] += x[a.size() - 1] * a.back();
        disagree[outcome.back()] += x[a.size() - 1] * b.back();
    }
    const long double live = std::ranges::count_if(agree, [](const auto& entry) { return entry.second > 0; });
    long double mean_a = 1, mean_b = 1;
    for (const auto& [o, sum] : agree) {
        if (sum == 0) continue;
        mean_a *= std::pow(sum, 1 / live);
        mean_b *= std::pow(disagree[o], 1 / live);
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
        const long double sum = agree[outcome[i]];
        const long double moved = mean_b == 0 ? 0 : mean_b * b[i] * sum / disagree[outcome[i]];
        x[i] = sum == 0 ? 0 : x[i] * (mean_a * a[i] + moved) / (mean_a + mean_b);
    }
    return x;
}

/// Boosting with branches labelled by their latest `memory` choices.
State defined_boost(const Problem& problem, std::size_t memory) {
    std::map<std::string, State> branches;
    const auto add = [&](std::string label, long double factor, const State& x) {
        if (label.size() > memory) label.erase(0, 1);
        State& sum = branches.try_emplace(label, x.size()).first->second;
        for (std::size_t i = 0; i < x.size(); ++i) sum[i] += factor * x[i];
    };
    for (const Case& item : problem.table.cases) branches[""].push_back(item.weight);
    for (std::size_t e = 0; e < problem.table.events.size(); ++e) {
        const long double c = problem.evidence.observations[e].confidence, k = 2 * std::abs(c - 0.5L);
        if (k == 0) continue;
        for (const auto& [label, x] : std::exchange(branches, {})) {
            add(k == 1 ? label : label + 'k', k, defined_step(problem.table, e, c > 0.5, x));
            if (k < 1) add(label + 'u', (1 - k) / 2, x);
        }
    }
    for (const auto& [label, x] : std::exchange(branches, {})) add("", 1, x);
    return branches[""];
}

}  // namespace

TEST_CASE("weights round as doubles do, over the whole range") {
    std::mt19937_64 random(std::mt19937_64::default_seed);
    const auto draw = [&] { return std::ldexp(double(random() >> 11U), int(random() % 2090) - 1125); };
    for (int i = 0; i < 20'000; ++i) {
        const double a = draw(), b = i % 2 == 0 ? draw() : std::ldexp(a, -int(random() % 60));
        const auto same = [](Weight found, double plain) {
            return !std::isnormal(plain) || found.nearest_double() == plain;
        };
        CAPTURE(a, b);
        REQUIRE(Weight(a).nearest_double() == a);
        REQUIRE(same(Weight(a) + Weight(b), a + b));
        REQUIRE(same(Weight(a) * Weight(b), a * b));
        if (b > 0) REQUIRE(same(Weight(a) / Weight(b), a / b));
        REQUIRE((Weight(a) * Weight(a) * Weight(a)).root(3).nearest_double() == Approx(a).epsilon(1e-12));
    }
}

TEST_CASE("cells give back what they were given") {
    std::vector<Cell> given{{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    for (const Cell last : {Cell{0, 1}, Cell{0.5, 1}, Cell{1, 0.5}, Cell{2, 1}}) {
        given.back() = last;
        const Cells cells(given);
        REQUIRE(cells.size() == given.size());
        for (std::size_t i = 0; i < given.size(); ++i) CHECK(cells[i] == given[i]);
    }
}

TEST_CASE("weights and probabilities equal plain doubles bit for bit") {
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        const auto [table, evidence] = random_problem(seed, 1 + seed % 9, seed % 5 == 0 ? 130 : 6);
        const double cap = seed % 2 * 0.01;
        std::vector<double> weights;
        for (const Case& item : table.cases) {
            double w = item.weight;
            for (std::size_t e = 0; e < item.cells.size(); ++e) {
                const auto [tc, r] = item.cells[e];
                const double c = std::min(std::max(evidence.observations[e].confidence, cap), 1 - cap);
                w = w * (1 - r) + (w * r) * (tc * c + (1 - tc) * (1 - c));
            }
            weights.push_back(w);
        }
        const Diagnosis found = diagnose(table, evidence, {.cap = cap});
        REQUIRE(found.weights == weights);
        for (const auto& [name, p] : found.probabilities)
            REQUIRE(p == plain_probability(table, weights, name));
    }
}

TEST_CASE("weights beyond the range of doubles keep their ratios") {
    const Diagnosis tiny =
        diagnose_text("a,1,1\nb,2,0", repeated("1,0.9\n", 1000) + repeated("1,0.1\n", 1000));
    CHECK(tiny.probabilities.at("a") == Approx(1.0 / 3).epsilon(1e-9));
    CHECK(tiny.probabilities.at("b") == Approx(2.0 / 3).epsilon(1e-9));
    CHECK(tiny.weights == std::vector{0.0, 0.0});
    CHECK(tiny.accepted.empty());
    CHECK(diagnose_text("a,1.5e308,1\nb,1.5e308,1", "").probabilities.at("a") == 0.5);

    std::string input;
    for (int event = 1; event <= 400; ++event) input += std::to_string(event) + ",1\n";
    const std::string early = repeated(",0.001", 200), late = repeated(",0.999", 200);
    const std::string table = "a,1" + early + late + "\nb,2" + late + early;
    for (const Boost boost : all_boosts) {
        const Diagnosis found = diagnose_text(table, input, {.boost = boost});
        CHECK(found.probabilities.at("a") == Approx(1.0 / 3).epsilon(1e-9));
    }
}

TEST_CASE("acceptance tells all matching from none matching") {
    using Names = std::vector<std::string>;
    const std::string table = "x,1,1,-,-\ny,1,-,1,-\nz,1,-,-,1\n";
    CHECK(diagnose_text(table, "1,1\n2,1\n3,1").accepted == Names{"x", "y", "z"});
    CHECK(diagnose_text(table, "1,0\n2,0\n3,0", {.cap = 0.01}).accepted.empty());
    CHECK(diagnose_text(table, "", {.boundary = 0}).accepted.empty());
    CHECK(diagnose_text("a,0,1\nb,1,1", "1,1").accepted == Names{"b"});
    // Each case keeps 0.8 of its weight and has half of the probability.
    CHECK(diagnose_text("a,1,0.8\nb,1,0.8", "1,1", {.boundary = 0.8}).accepted == Names{"a", "b"});
    CHECK(diagnose_text("a,1,0.8\nb,1,0.8", "1,1", {.boundary = 0.81}).accepted.empty());
    CHECK(diagnose_text("a,1,1\nb,1,1", repeated("1,0.6\n", 3000)).accepted == Names{"a", "b"});
}

TEST_CASE("each boosting method follows its definition, whatever the order of the input") {
    int window_differs = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        const Problem problem = random_problem(seed, 2 + seed % 7, seed % 4 == 3 ? 15 : 6);
        Evidence shuffled = problem.evidence;
        std::ranges::shuffle(shuffled.observations, std::mt19937(seed));
        std::map<Boost, Diagnosis> found;
        for (const auto& [boost, memory] :
             {std::pair{Boost::exact, 99}, {Boost::blend, 0}, {Boost::window, 6}}) {
            const State expected = defined_boost(problem, memory);
            found[boost] = diagnose(problem.table, shuffled, {.boost = boost});
            for (const auto& [name, p] : found[boost].probabilities) {
                REQUIRE(p == Approx(plain_probability(problem.table, expected, name)).epsilon(1e-10));
            }
            REQUIRE(found[boost].weights == diagnose(problem.table, shuffled).weights);
        }
        const auto first = [&](Boost boost) { return found[boost].probabilities.begin()->second; };
        window_differs += int(std::abs(first(Boost::exact) - first(Boost::window)) > 1e-8);
    }
    CHECK(window_differs > 0);
}

TEST_CASE("boosting counts a duplicated event once") {
    const std::string table = "a,3,1,1\na,1,0,0\na,1,-,-\nb,1,1,1\nb,3,0,0\n";
    for (const Boost boost : all_boosts) {
        for (const char* input : {"1,1", "2,1", "1,1\n2,1", "1,0.7\n2,1"}) {
            CHECK(diagnose_text(table, input, {.boost = boost}).probabilities.at("a") == Approx(0.8));
        }
    }
}

TEST_CASE("exact boosting takes 16 partial events and refuses 17") {
    Problem problem = random_problem(1, 4, 17);
    for (Observation& observation : problem.evidence.observations) observation.confidence = 1;
    CHECK_THROWS_WITH(diagnose(problem.table, problem.evidence, {.cap = 0.01, .boost = Boost::exact}),
                      Contains("17 events") && Contains("window"));
    problem.evidence.observations[3].confidence = 0.5;
    std::size_t reports = 0;
    diagnose(problem.table, problem.evidence, {.cap = 0.01, .boost = Boost::exact},
             [&](std::string_view stage, std::size_t done, std::size_t total) {
                 if (stage == "boosting" && done == reports && total == 256) ++reports;
             });
    CHECK(reports == 256);
}

TEST_CASE("the result does not depend on the number of threads") {
    const Problem problem = random_problem(7, 200, 14);
    for (const Boost boost : all_boosts) {
        const auto run = [&](std::size_t threads) {
            const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
            return json_report(problem.table, problem.evidence, {.cap = 0.05, .boost = boost});
        };
        CHECK(run(1) == run(4));
    }
}

TEST_CASE("tables and evidence built in memory are checked too") {
    const auto with_case = [](const Case& item) { return Table{{"x"}, {{{"a"}, 1, {{1, 1}}}, item}}; };
    const Table good = with_case({{"b"}, 1, {{0, 1}}});
    CHECK(diagnose(good, {{{"x", 0.75}}}).probabilities.at("a") == 0.75);
    CHECK_THROWS_WITH(diagnose(with_case({{"b"}, 1, {}}), {}), Contains("table:2: the case has 0 cells"));
    CHECK_THROWS_WITH(diagnose(with_case({{}, 1, {{0, 1}}}), {}), Contains("no hypothesis"));
    CHECK_THROWS_WITH(diagnose(with_case({{"b"}, INFINITY, {{0, 1}}}), {}), Contains("weight inf"));
    CHECK_THROWS_WITH(diagnose(with_case({{"b"}, 1, {{NAN, 1}}}), {}), Contains("nan/1"));
    CHECK_THROWS_WITH(diagnose(good, {{{"x", 2}}}), Contains("input:1: the confidence 2"));
    CHECK_THROWS_AS(diagnose({}, {}), InputError);
    CHECK_THROWS_AS(diagnose(good, {}, {.cap = NAN}), UsageError);
}
