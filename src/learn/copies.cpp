#include "learn/copies.hpp"

#include <unordered_map>

#include "partition/digest.hpp"
#include "support/parallel.hpp"

namespace claret {

Groups group_copies(const ModelDraft& draft, std::span<const std::uint32_t> patterns) {
    const std::size_t most_of_uncommon_pattern = std::max<std::size_t>(10, patterns.size() / 50);
    const PatternStore store(draft.sections);
    std::vector<std::uint64_t> digests(patterns.size());
    parallel_each(
        patterns.size(),
        [&](std::size_t i) { digests[i] = digest_of(store.pattern(patterns[i]), draft.settings.schema); },
        draft.progress, "looking for copies");

    struct Copies {
        std::size_t count = 0, group = 0;
        bool has_group = false;
    };
    std::unordered_map<std::uint64_t, Copies> by_digest;
    for (const std::uint64_t digest : digests) ++by_digest[digest].count;
    Groups groups;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        Copies& copies = by_digest[digests[i]];
        if (!std::exchange(copies.has_group, true) || copies.count > most_of_uncommon_pattern) {
            copies.group = groups.size();
            groups.emplace_back();
        }
        groups[copies.group].push_back(patterns[i]);
    }
    return groups;
}

std::vector<std::uint32_t> members_of(const Groups& groups) {
    std::vector<std::uint32_t> members;
    for (const auto& group : groups) members.append_range(group);
    return members;
}

Groups labels_of(const ModelDraft& draft, Groups groups) {
    for (auto& group : groups) group = draft.labels_of(group);
    return groups;
}

}  // namespace claret
