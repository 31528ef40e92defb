#include "explain/chain_locator.hpp"

#include <algorithm>
#include <numeric>

#include "partition/signatures.hpp"

namespace claret {

ChainLocator::ChainLocator(const ModelParts& model, const Pattern& pattern) : partitions_(model.partitions) {
    chains_.measure(pattern, model.settings.schema, partitions_.longest_chain());
    Signatures signatures;
    signatures.start(pattern.graph(), chains_, model.settings.schema);
    for (int depth = 0; depth < partitions_.signature_depths(); ++depth) {
        if (depth > 0) signatures.deepen(pattern.graph());
        for (const std::uint64_t signature : signatures.of_parts())
            signature_partitions_.push_back(partitions_.signature_partition(depth, signature));
    }
}

std::vector<std::uint32_t> ChainLocator::chains_in_node(std::uint32_t node) const {
    std::vector<std::uint32_t> held;
    if (std::ranges::binary_search(partitions_.roots(), node)) {
        held.resize(chains_.part_count());
        std::ranges::iota(held, 0);
        return held;
    }
    const auto is_parent = [node](const Node& other) {
        return other.kind != Node::leaf &&
               (other.child == node || (other.kind != Node::extension && other.child + 1 == node));
    };
    const auto earlier = partitions_.nodes().first(node);
    const auto parent = std::find_if(earlier.rbegin(), earlier.rend(), is_parent);
    if (parent == earlier.rend()) return held;
    for (const std::uint32_t index : chains_in_node(earlier.rend() - parent - 1)) {
        const Chain& chain = chains_.all()[index];
        if (parent->kind == Node::extension) {
            for (std::uint32_t longer = chain.first_extension; longer < chain.end_of_extensions; ++longer)
                held.push_back(longer);
        } else if (parent->passes(chains_.value(index, parent->scope, parent->column)) ==
                   (parent->child == node)) {
            held.push_back(index);
        }
    }
    return held;
}

std::vector<Path> ChainLocator::paths_in(std::uint32_t partition) const {
    std::vector<Path> paths;
    for (std::size_t i = 0; i < signature_partitions_.size(); ++i) {
        if (signature_partitions_[i] == partition) paths.emplace_back(1, i % chains_.part_count());
    }
    if (partition >= partitions_.nodes().size()) return paths;
    for (std::uint32_t chain : chains_in_node(partition)) {
        Path& path = paths.emplace_back(1, chains_.all()[chain].target);
        while (chain >= chains_.part_count()) {
            chain = chains_.all()[chain].prefix;
            path.push_back(chains_.all()[chain].target);
        }
    }
    return paths;
}

}  // namespace claret
