#include <tbb/task_arena.h>

#include <numeric>

#include "maxent/tables.hpp"

using namespace claret;
using namespace claret::maxent;
using Catch::Contains;

namespace {

using Row = std::vector<double>;

std::vector<Row> rows_of(const Events& events) {
    std::vector<Row> rows(events.frequencies.size(), Row(events.columns.size()));
    for (std::size_t index = 0; index < events.columns.size(); ++index) {
        const Column& column = events.columns[index];
        for (std::size_t entry = 0; entry < column.events.size(); ++entry) {
            rows[column.events[entry]][index] = column.values.empty() ? 1 : column.values[entry];
        }
    }
    return rows;
}

std::vector<Row> all_bit_vectors(std::size_t size) {
    std::vector<Row> rows(std::size_t{1} << size);
    for (std::size_t bits = 0; bits < rows.size(); ++bits) {
        for (std::size_t bit = 0; bit < size; ++bit) rows[bits].push_back((bits >> bit) & 1U);
    }
    return rows;
}

double total_of(const Row& row) {
    return std::accumulate(row.begin(), row.end(), 0.0);
}

Row weights_of(const std::vector<Row>& space, const Row& parameters) {
    Row weights;
    for (const Row& row : space) {
        weights.push_back(std::exp(std::inner_product(row.begin(), row.end(), parameters.begin(), 0.0)));
    }
    return weights;
}

double mean_of(const std::vector<Row>& space, const Row& weights, const auto& quantity) {
    double sum = 0;
    for (std::size_t point = 0; point < space.size(); ++point) sum += weights[point] * quantity(space[point]);
    return sum / total_of(weights);
}

/// One iteration straight from the definitions, over every point of the space.
Row textbook_iteration(const Events& events, const Options& options, Row parameters) {
    const auto rows = rows_of(events);
    const auto space = options.sampling == Sampling::corpus ? rows : all_bit_vectors(parameters.size());
    const Row counts(events.frequencies.begin(), events.frequencies.end());
    const Row weights = weights_of(space, parameters);
    double most = 0;
    for (const Row& row : space) most = std::max(most, total_of(row));
    const auto log_ratio = [&](const auto& quantity) {
        return std::log(mean_of(rows, counts, quantity) / mean_of(space, weights, quantity));
    };
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const auto feature = [&](const Row& row) { return row[index]; };
        if (options.method == Method::gis) {
            const auto correction = [&](const Row& row) { return most - total_of(row); };
            parameters[index] += (log_ratio(feature) - log_ratio(correction)) / most;
            continue;
        }
        double step = 0;
        for (double width = 4; width > 1e-13; width /= 2) {  // NOLINT(bugprone-*): bisection
            const auto moved = [&](const Row& row) { return row[index] * std::exp(step * total_of(row)); };
            step += mean_of(space, weights, moved) < mean_of(rows, counts, feature) ? width : -width;
        }
        parameters[index] += step;
    }
    return parameters;
}

Options thorough(Method method, Options options = {}) {
    options.method = method;
    if (method != Method::lbfgs) {
        options.kl_min = 1e-14;
        options.kl_max_it = 100'000;
    }
    return options;
}

}  // namespace

TEST_CASE("an iteration of GIS or IIS is the one that the definitions give") {
    const auto method = GENERATE(Method::gis, Method::iis);
    const auto kind =
        GENERATE(Options{}, Options{.values = Values::integer}, Options{.sampling = Sampling::enumerated});
    const Events events =
        test::random_events(GENERATE(1, 2, 3), 14, 5, kind.values == Values::integer ? 4 : 1);
    Options options = kind;
    options.method = method;
    options.kl_max_it = 1;
    options.newton_min = 1e-12;
    const Row start{0.3, -0.7, 0.1, 0.5, -0.2};
    const Result result = fit(events, options, {}, start);
    test::check_close(test::parameters_of(result), textbook_iteration(events, options, start), 1e-10);
    CHECK(result.iterations == 1);
}

TEST_CASE("at the optimum every feature has its observed mean, and kl is as defined") {
    const unsigned seed = GENERATE(range(0U, 25U));
    const Events events = test::random_events(seed, 6 + seed, 2 + seed % 9, 1 + seed % 4);
    const Result result = fit(events, {.values = Values::integer});
    const auto rows = rows_of(events);
    const Row counts(events.frequencies.begin(), events.frequencies.end());
    Row weights = weights_of(rows, test::parameters_of(result));
    for (std::size_t index = 0; index < events.columns.size(); ++index) {
        const auto feature = [&](const Row& row) { return row[index]; };
        CHECK(std::abs(mean_of(rows, weights, feature) - mean_of(rows, counts, feature)) < 1e-6);
    }
    const double normaliser = total_of(weights), total = total_of(counts);
    double kl = 0;
    for (std::size_t event = 0; event < rows.size(); ++event) {
        weights[event] /= normaliser;
        kl += counts[event] / total * std::log(counts[event] / total / weights[event]);
    }
    test::check_close(result.probabilities, weights, 1e-12);
    test::check_close({result.kl}, {kl}, 1e-12);
    CHECK(result.converged);
}

TEST_CASE("over bit vectors, events with the same row share its probability") {
    const Events events = test::random_events(GENERATE(range(0U, 10U)), 20, 4);
    const Result result = fit(events, {.sampling = Sampling::enumerated});
    const auto rows = rows_of(events);
    const Row parameters = test::parameters_of(result);
    const double normaliser = total_of(weights_of(all_bit_vectors(4), parameters));
    Row expected = weights_of(rows, parameters);
    for (std::size_t event = 0; event < rows.size(); ++event) {
        double alike = 0;
        for (std::size_t other = 0; other < rows.size(); ++other) {
            if (rows[other] == rows[event]) alike += events.frequencies[other];
        }
        expected[event] *= events.frequencies[event] / alike / normaliser;
    }
    test::check_close(result.probabilities, expected, 1e-12);
}

TEST_CASE("any finite start leads to the optimum") {
    const Events events = read_events(test::cafe_events());
    const auto method = GENERATE(Method::lbfgs, Method::gis, Method::iis);
    const auto sampling = GENERATE(Sampling::corpus, Sampling::enumerated);
    const double far = GENERATE(40.0, -900.0, 3000.0, 1e300, -1.7e308);
    CAPTURE(method, sampling, far);
    const Result result = fit(events, thorough(method, {.sampling = sampling}), {}, {far, -far, far, 0});
    test::check_close(result.probabilities, fit(events, {.sampling = sampling}).probabilities, 1e-6);
}

TEST_CASE("L-BFGS reaches the optimum when frequencies span ten orders of magnitude") {
    const unsigned seed = GENERATE(range(0U, 60U));
    Events events = test::random_events(seed, 40, 8);
    const auto rows = rows_of(events);
    std::mt19937 random(seed);
    Row planted(8);
    for (double& parameter : planted) parameter = -std::pow(1.5, random() % 9);
    // Frequencies that follow a model exactly, but for rounding, put the optimum near a kl of 0.
    const Row weights = weights_of(rows, planted);
    const double scale = 1e10 / std::ranges::max(weights);
    std::ranges::transform(weights, events.frequencies.begin(),
                           [&](double weight) { return std::ceil(weight * scale); });
    const Result result = fit(events);
    CHECK(result.converged);
    CHECK(result.kl < 1e-6);
}

TEST_CASE("L-BFGS is not troubled by the unit or the origin of an integer column") {
    Events events = test::random_events(5, 40, 3, 6);
    const Result plain = fit(events, {.values = Values::integer});
    const auto rows = rows_of(events);
    for (double& value : events.columns[0].values) value *= 1e9;
    events.columns[1] = {"date"};
    for (std::uint32_t event = 0; event < rows.size(); ++event) {
        events.columns[1].append(event, 1.7e12 + rows[event][1]);
    }
    const Result moved = fit(events, {.values = Values::integer});
    test::check_close(moved.probabilities, plain.probabilities, 1e-7);
    CHECK(moved.converged);
}

TEST_CASE("an iteration that raises kl is undone") {
    // A single Newton round overshoots far, because the common event's sum is small and the rare one's large.
    const Events events{{1, 1000, 1}, {{"x", {1, 2}, {1, 50}}}};
    const Result result =
        fit(events, {.method = Method::iis, .values = Values::integer, .newton_max_it = 1}, {}, {-3});
    CHECK(result.features[0].parameter == -3);
    CHECK(result.iterations == 1);
}

TEST_CASE("induction takes the greatest gain, the leftmost of equals, and goes on at a gain of 0") {
    const Events events{{15, 5, 30, 90}, {{"a", {2, 3}}}};
    const Candidates candidates{{{"copy", {2, 3}}, {"weak", {1, 3}}, {"strong", {3}}, {"twin", {3}}}};
    CHECK(fit(events, {.add = 1}, candidates).added == std::vector<std::size_t>{2});
    const Result all = fit(events, {.add = 9}, candidates);
    CHECK(all.added == std::vector<std::size_t>{2, 1, 0, 3});
    CHECK(all.kl < 1e-12);

    // From the uniform model, u = 9/14 and q = 1/4.
    const Result unfitted = fit(events, {.add = 1, .kl_max_it = 0}, candidates);
    CHECK(unfitted.features[1].parameter == Approx(std::log(9.0 / 5 * 3)));
}

TEST_CASE("Monte Carlo fits follow the seed, and a feature that the sample misses sits out") {
    const Events events = read_events(test::cafe_events());
    Options options{.method = GENERATE(Method::gis, Method::iis), .sampling = Sampling::monte_carlo};
    const Result result = fit(events, options);
    CHECK(result.iterations == 100);
    CHECK(json_report(result) == json_report(fit(events, options)));
    test::check_close(result.probabilities, fit(events, {.sampling = Sampling::enumerated}).probabilities,
                      0.05);
    options.seed = 1;
    CHECK(json_report(result) != json_report(fit(events, options)));
    CHECK(fit(events, options, {}, {0, -50, 0, 0}).features[1].parameter == -50);
}

TEST_CASE("enum takes 24 features, counting those to be added, and mc any number") {
    const Events events = test::random_events(1, 30, 24);
    const Candidates candidates{{{"more", {0}}}};
    CHECK(fit(events, {.sampling = Sampling::enumerated}, candidates).converged);
    CHECK_THROWS_WITH(fit(events, {.sampling = Sampling::enumerated, .add = 1}, candidates),
                      Contains("25 active features") && Contains("at most 24"));
    CHECK(fit(events, {.sampling = Sampling::monte_carlo, .add = 1, .kl_max_it = 2}, candidates).iterations ==
          4);
}

TEST_CASE("the result is the same on one thread as on several") {
    static const Events events = test::random_events(7, 35'000, 16);
    std::mt19937 random(8);
    static const Candidates candidates{test::random_columns(random, 35'000, 16)};
    const Options options{
        .method = GENERATE(Method::lbfgs, Method::gis, Method::iis), .add = 1, .kl_max_it = 4};
    const auto report_on = [&](int threads) {
        return tbb::task_arena(threads).execute(
            [&] { return json_report(fit(events, options, candidates)); });
    };
    CHECK((report_on(1) == report_on(2)));
}

TEST_CASE("tables that were built in memory are checked") {
    CHECK_THROWS_WITH(fit({{1, 0}, {{"a", {0}}}}), Contains("frequencies must be at least 1"));
    CHECK_THROWS_WITH(fit({{1, 1}, {{"a", {2}}}}), Contains("'a' must list events below 2"));
    CHECK_THROWS_WITH(fit({{1, 1, 1}, {{"a", {1, 0}}}}), Contains("ascending"));
    CHECK_THROWS_WITH(fit({{1, 1}, {{"a", {0}, {1, 2}}}}), Contains("a value for each event"));
    CHECK_THROWS_WITH(fit({{1, 1}, {{"a", {0}, {NAN}}}}), Contains("not an integer"));
    CHECK_THROWS_WITH(fit({{1, 1}, {{"a", {0}}}}, {}, {}, {1, 2}), Contains("expected 1 finite"));
    CHECK_THROWS_WITH(events_text({{1, 1}, {{"a#b", {0}}}}), Contains("'a#b'"));
    CHECK_THROWS_AS(fit({{1, 1}, {{"a", {0}}}}, {.add = -1}), UsageError);
}
