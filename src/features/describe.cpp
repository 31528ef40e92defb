#include <fmt/format.h>

#include <unordered_map>

#include "claret/model.hpp"
#include "features/chain_words.hpp"
#include "features/neighbourhood_words.hpp"

namespace claret {
namespace {

using WordsByPartition = std::unordered_map<std::uint32_t, std::string>;

/// A model holds only the hash of a signature, so this looks for a learned part that has it.
void describe_signatures(const ModelParts& model, int depths, WordsByPartition& wanted) {
    std::size_t left = wanted.size();
    for (std::size_t index = 0; index < model.store.size() && left > 0; ++index) {
        const Pattern pattern = model.store.pattern(index);
        NeighbourhoodWords neighbourhoods(pattern, model.settings.schema, depths);
        for (int depth = 0; depth < depths; ++depth) {
            for (std::uint32_t part = 0; part < pattern.part_count(); ++part) {
                const auto entry = wanted.find(
                    model.partitions.signature_partition(depth, neighbourhoods.signatures(depth)[part]));
                if (entry == wanted.end() || !entry->second.empty()) continue;
                entry->second = neighbourhoods.of(part, depth);
                --left;
            }
        }
    }
}

int depth_of_signature(const Partitions& partitions, std::uint32_t partition) {
    int depth = 0;
    while (partitions.first_signature(depth + 1) <= partition) ++depth;
    return depth;
}

}  // namespace

std::vector<std::string> Model::describe(std::span<const std::uint32_t> partitions) const {
    const Partitions& all = parts_->partitions;
    WordsByPartition signatures;
    int depths = 0;
    for (const std::uint32_t partition : partitions) {
        if (partition >= all.size()) throw std::out_of_range("the model has no partition with that number");
        if (partition < all.nodes().size()) continue;
        const int depth = depth_of_signature(all, partition);
        if (partition == all.first_signature(depth)) continue;
        signatures[partition];
        depths = std::max(depths, depth + 1);
    }
    describe_signatures(*parts_, depths, signatures);

    const ChainWords chains(*parts_);
    std::vector<std::string> descriptions;
    descriptions.reserve(partitions.size());
    for (const std::uint32_t partition : partitions) {
        if (partition < all.nodes().size()) {
            descriptions.push_back(partition == 0 ? "the pattern itself" : chains.of(partition));
        } else {
            const std::string& words = signatures[partition];
            descriptions.push_back(fmt::format("depth {}: {}", depth_of_signature(all, partition),
                                               words.empty() ? "another neighbourhood" : words));
        }
    }
    return descriptions;
}

std::string Model::describe(std::uint32_t partition) const {
    return describe(std::span(&partition, 1)).front();
}

}  // namespace claret
