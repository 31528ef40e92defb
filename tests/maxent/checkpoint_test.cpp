#include <boost/algorithm/string/replace.hpp>

#include "maxent/tables.hpp"

using namespace claret;
using namespace claret::maxent;
using Catch::Contains;

namespace {

Checkpoint checkpoint_in(std::string_view text) {
    return read_checkpoint(test::Scratch().write("saved", text));
}

}  // namespace

TEST_CASE("resuming after any iteration ends with exactly the result of the whole run") {
    const Options options = GENERATE(
        Options{.add = 2}, Options{.add = 1, .gradient_min = 0}, Options{.add = 2, .kl_max_it = 3},
        Options{.sampling = Sampling::enumerated, .add = 1, .kl_min = 1e-6},
        Options{.method = Method::gis, .add = 2}, Options{.method = Method::iis, .add = 2},
        Options{.sampling = Sampling::monte_carlo, .add = 2, .kl_max_it = 4, .sample_size = 50, .seed = 3});
    const Events events = test::random_events(4, 30, 18);
    std::mt19937 random(5);
    const Candidates candidates{test::random_columns(random, 30, 4)};
    std::vector<std::string> saved;
    const Observer observer{
        .wants_checkpoint = [] { return true; },
        .take_checkpoint = [&](const Checkpoint& now) { saved.push_back(checkpoint_text(now)); }};
    const Result whole = fit(events, options, candidates, {}, observer);
    REQUIRE(std::ssize(saved) == whole.iterations);
    REQUIRE(saved.size() > 5);
    saved.push_back(checkpoint_text(whole.checkpoint));
    for (const std::string& text : saved) {
        const Checkpoint checkpoint = checkpoint_in(text);
        REQUIRE(json_report(resume(checkpoint, events, checkpoint.options, candidates)) ==
                json_report(whole));
    }
}

TEST_CASE("a finished run goes on under a higher limit or a tighter tolerance") {
    const Events events = test::random_events(6, 30, 12);
    const auto [first, second] = GENERATE(values<std::pair<Options, Options>>({
        {{.kl_max_it = 13}, {}},
        {{.gradient_min = 1e-3}, {}},
        {{.method = Method::iis}, {.method = Method::iis, .kl_min = 1e-5}},
    }));
    const Result start = fit(events, first), whole = fit(events, second);
    CHECK(start.iterations < whole.iterations);
    CHECK(json_report(resume(start.checkpoint, events, second)) == json_report(whole));
}

TEST_CASE("a checkpoint is refused for other inputs or options") {
    Events events = read_events(test::cafe_events());
    const Checkpoint checkpoint = checkpoint_in(checkpoint_text(fit(events).checkpoint));
    CHECK_THROWS_WITH(resume(checkpoint, events, {Method::gis}),
                      Contains("saved:1: ") && Contains("--method lbfgs, not --method gis"));
    CHECK_THROWS_WITH(resume(checkpoint, events, {}, {{{"x", {0}}}}), Contains("other candidates"));
    ++events.frequencies.back();
    CHECK_THROWS_WITH(resume(checkpoint, events, {}), Contains("saved:1: ") && Contains("other events"));
}

TEST_CASE("a damaged checkpoint is refused with the cause") {
    CHECK_THROWS_WITH(checkpoint_in(""), Contains("saved:1: invalid JSON"));
    CHECK_THROWS_WITH(checkpoint_in("{\n\"version\": 1,\n]\n"), Contains("saved:3: invalid JSON"));
    CHECK_THROWS_WITH(checkpoint_in("$VAR1 = bless({});"), Contains("Perl dump, which is not supported"));
    CHECK_THROWS_WITH(checkpoint_in("[]"), Contains("saved:1: missing field 'version'"));

    const Events events = read_events(test::cafe_events());
    const Candidates candidates = read_candidates(test::cafe_candidates(), events.frequencies.size());
    const std::string sound = checkpoint_text(fit(events, {.add = 1}, candidates).checkpoint);
    const auto [from, to, message] = GENERATE(values<std::array<std::string, 3>>({
        {R"("version": 1)", R"("version": 2)", "unknown version"},
        {"last_fall", "other", "missing field 'last_fall'"},
        {R"("seed": 0)", R"("seed": -1)", "field 'seed' is damaged"},
        {R"("corpus")", R"("none")", "'none' is not one of"},
        {R"("generator": ")", R"("generator": "x)", "field 'generator' is damaged"},
        {R"("point": [)", R"("point": [1,)", "field 'lbfgs_trail' is damaged"},
        {R"("added_columns": [)", R"("added_columns": [9], "was": [)",
         "the checkpoint's features do not match"},
    }));
    const auto go_on = [&](const Checkpoint& saved) {
        return resume(saved, events, saved.options, candidates);
    };
    CHECK_THROWS_WITH(go_on(checkpoint_in(boost::replace_first_copy(sound, from, to))),
                      Contains("saved:1: " + message));
}
