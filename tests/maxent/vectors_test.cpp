#include <nlohmann/json.hpp>

#include "maxent/tables.hpp"

using namespace claret;
using namespace claret::maxent;

namespace {

void check_vector(const std::filesystem::path& folder, const nlohmann::json& vector, Options options,
                  double kl_margin, double probability_margin) {
    CAPTURE(vector["name"].get<std::string>(), options.method.value(), options.sampling, options.seed);
    const Events events = read_events(folder / vector["events"].get<std::string>());
    Candidates candidates;
    if (vector.contains("candidates")) {
        candidates =
            read_candidates(folder / vector["candidates"].get<std::string>(), events.frequencies.size());
        options.add = vector["add"];
    }
    options.values = values_named(vector["values"].get<std::string>());
    const auto report = nlohmann::json::parse(json_report(fit(events, options, candidates)));
    CHECK(report["added"].dump() == vector["expected_added"].dump());
    test::check_close({report["kl"].get<double>()}, {vector["expected_kl"].get<double>()}, kl_margin);
    test::check_close(report["probabilities"], vector["expected_probabilities"], probability_margin);
}

}  // namespace

TEST_CASE("every method and sampling mode meets the reference vectors") {
    SHARED_OR_SKIP(folder, "specs/maxent");
    const auto vectors = nlohmann::json::parse(test::file_bytes(folder / "vectors.json"));
    int sampled = 0;
    for (const auto& vector : vectors) {
        const Sampling sampling = sampling_named(vector["sampling"].get<std::string>());
        check_vector(folder, vector, {Method::lbfgs, sampling}, 1e-6, 1e-6);
        for (const Method method : {Method::gis, Method::iis}) {
            const Options options{
                .method = method, .sampling = sampling, .kl_min = 1e-14, .kl_max_it = 100'000};
            check_vector(folder, vector, options, 1e-6, 1e-6);
            if (sampling == Sampling::corpus || vector.contains("candidates")) continue;
            for (std::uint64_t seed = 0; seed < 5; ++seed, ++sampled) {
                check_vector(folder, vector,
                             {.method = method, .sampling = Sampling::monte_carlo, .seed = seed}, 0.02, 0.05);
            }
        }
    }
    CHECK(sampled == 20);
}

TEST_CASE("on the benchmark events, the methods end where the Perl module and SciPy do") {
    SHARED_OR_SKIP(file, "specs/maxent/bench.events");
    const Events events = read_events(file);
    test::check_close({fit(events, {.kl_max_it = 0}).kl}, {1.095853}, 1e-6);
    test::check_close({fit(events).kl}, {0.088430181305}, 1e-11);
    const Result gis = fit(events, {Method::gis}), iis = fit(events, {Method::iis});
    test::check_close({gis.kl, iis.kl}, {0.116903, 0.106152}, 2e-6);
    CHECK(gis.iterations == 55);
    CHECK(iis.iterations == 35);
}
