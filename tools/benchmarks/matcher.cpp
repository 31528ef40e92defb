// Times learning, classifying and matching on patterns that are already read.
// Usage: benchmark_matcher TRAIN TEST [sum]. Prints one JSON object; times per pattern are in microseconds.

#include <fmt/format.h>

#include <algorithm>

#include "claret/model.hpp"
#include "claret/read.hpp"
#include "timing.hpp"

namespace {

using namespace claret;

void run(const std::vector<Pattern>& train, const std::vector<Pattern>& test, Rule rule) {
    std::string bytes;
    const double learning = seconds_on(
        1, [&] { learn(train, {.rule = rule}).write([&](std::string_view piece) { bytes += piece; }); });
    const Model model = Model::from_bytes(bytes);
    const double per_pattern = 1e6 / static_cast<double>(test.size());
    std::vector<Answer> answers;
    const auto class_only = [&] { answers = model.classify(test, {.top = 0}); };
    const auto with_match = [&] { answers = model.classify(test); };

    // The first pass also verifies the model's blocks and traces each learned pattern that it meets.
    const double first_pass = seconds_on(1, with_match);
    const double one_thread = median_seconds_on(1, with_match),
                 two_threads = median_seconds_on(2, with_match);
    const double matching = median_seconds_on(1, [&] { answers = model.match(test); });
    const double classifying = median_seconds_on(1, class_only);
    std::size_t right = 0;
    for (std::size_t i = 0; i < test.size(); ++i) {
        right += std::ranges::count(test[i].classes, model.classes()[answers[i].best_class.value_or(0)]);
    }
    fmt::print(
        R"({{"learn_seconds": {:.3f}, "learn": {:.0f}, "class": {:.1f}, "class_and_match": {:.1f}, )"
        R"("first_pass": {:.1f}, "match": {:.1f}, "two_threads": {:.2f}, "accuracy": {:.1f}, "trees": {}}})"
        "\n",
        learning, learning * 1e6 / static_cast<double>(train.size()), classifying * per_pattern,
        one_thread * per_pattern, first_pass * per_pattern, matching * per_pattern, one_thread / two_threads,
        100.0 * static_cast<double>(right) / static_cast<double>(test.size()), model.summary().trees);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 3) throw std::invalid_argument("usage: benchmark_matcher TRAIN TEST [sum]");
    run(read_patterns({argv[1]}), read_patterns({argv[2]}), argc > 3 ? Rule::sum : Rule::automatic);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
