#include "learn/list_signatures.hpp"

#include <unordered_set>

#include "partition/signatures.hpp"

namespace claret {

SignatureLists list_signatures(const ModelDraft& draft, std::span<const std::uint32_t> patterns, int depths) {
    constexpr std::size_t most_signatures = 1'000'000, most_weights = 20'000'000;
    const std::size_t affordable =
        std::min(most_signatures, most_weights / (draft.settings.labels.classes.size() + 1));
    SignatureLists listed(depths);
    if (depths == 0) return listed;
    const PatternStore store(draft.sections);
    std::vector<std::unordered_set<std::uint64_t>> seen(depths);
    Chains chains;
    Signatures signatures;
    std::size_t total = 0;
    for (std::size_t done = 0; done < patterns.size() && total < affordable; ++done) {
        report(draft.progress, "listing signatures", done, patterns.size());
        const Pattern pattern = store.pattern(patterns[done]);
        chains.measure(pattern, draft.settings.schema, 0);
        signatures.start(pattern.graph(), chains, draft.settings.schema);
        for (int depth = 0; depth < depths; ++depth) {
            if (depth > 0) signatures.deepen(pattern.graph());
            for (const std::uint64_t signature : signatures.of_parts()) {
                if (!seen[depth].insert(signature).second) continue;
                listed[depth].push_back(signature);
                ++total;
            }
        }
    }
    return listed;
}

SignatureLists list_signatures(const ModelDraft& draft, int depths) {
    constexpr std::size_t most_patterns = 20'000;
    std::vector<std::uint32_t> patterns = draft.random_patterns(draft.labels.size(), Purpose::signatures);
    std::ranges::stable_partition(patterns,
                                  [&](std::uint32_t pattern) { return pattern >= draft.first_new_pattern; });
    return list_signatures(draft, std::span(patterns).first(std::min(patterns.size(), most_patterns)),
                           depths);
}

}  // namespace claret
