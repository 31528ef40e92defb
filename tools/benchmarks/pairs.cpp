// Times the mapping of single pairs, the partitions of each learned pattern included.
// Usage: benchmark_pairs LEARNED UNKNOWN. Prints the microseconds for a pair and the mappings, as JSON.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "claret/model.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: benchmark_pairs LEARNED UNKNOWN");
    const auto learned = claret::read_patterns({argv[1]}), unknown = claret::read_patterns({argv[2]});
    std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> mappings(learned.size());
    const double seconds = median_seconds_on(1, [&] {
        for (std::size_t i = 0; i < learned.size(); ++i) {
            const claret::Answer answer =
                claret::learn({&learned[i], 1}, {.use_classes = false}).match(unknown.at(i));
            mappings[i].clear();
            for (const claret::PartPair& pair : answer.matches[0].mapping)
                mappings[i].emplace_back(pair.learned, pair.unknown);
        }
    });
    fmt::print("{}\n", nlohmann::json{{"pair", 1e6 * seconds / static_cast<double>(learned.size())},
                                      {"mappings", mappings}}
                           .dump());
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
