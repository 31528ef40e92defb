// The library's own CPU time, on one thread, for the calls that python_package.py times through Python.
// Usage: benchmark_library_calls MODEL DATA CALL. Prints the seconds that each of a few runs took.

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <ctime>

#include "claret/evaluate.hpp"
#include "claret/explain.hpp"
#include "claret/update.hpp"

int main(int argc, char** argv) try {
    using namespace claret;
    if (argc != 4) throw std::invalid_argument("usage: benchmark_library_calls MODEL DATA CALL");
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    const Model model = Model::open(argv[1]);
    const Finder finder(model);
    const std::vector<Pattern> patterns = read_patterns({argv[2]});
    std::vector<Pattern> spare;  // a sink may move from its batch
    const PatternSource source = [&](const PatternSink& sink) { sink(spare); };
    const std::map<std::string, std::function<void()>> calls{
        {"read_patterns", [&] { read_patterns({argv[2]}); }},
        {"learn", [&] { learn(source); }},
        {"probabilities", [&] { model.classify(patterns, {.top = 0}); }},
        {"classify", [&] { model.classify(patterns); }},
        {"match", [&] { model.match(patterns); }},
        {"counts",
         [&] {
             std::vector<std::vector<PartitionCount>> rows(patterns.size());
             for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = model.counts(patterns[i]);
         }},
        {"evaluate", [&] { evaluate(model, source); }},
        {"find", [&] { finder.find(patterns, {.exact = true}); }},
        {"explain", [&] { explanation_page(model, source); }},
        {"add", [&] { add(model, source); }}};
    const std::function<void()>& call = calls.at(argv[3]);
    const std::clock_t deadline = std::clock() + CLOCKS_PER_SEC;
    for (int run = 0; run < 5 && std::clock() < deadline; ++run) {
        spare = patterns;
        const std::clock_t start = std::clock();
        call();
        fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
