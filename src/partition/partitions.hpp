#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partition/tree.hpp"
#include "store/sections.hpp"

namespace claret {

inline constexpr int max_chain_relations = 4;

/// All partitions of a model, by number: 0 is the constant one, then come the nodes of the trees, and then,
/// depth by depth, the neighbourhood signatures. Each depth starts with one partition for all unlisted
/// signatures.
class Partitions {
public:
    /// `signatures[d]` lists the signatures of depth d that get a partition. See matching_trees().
    static void put_into(Sections& sections, std::span<const Tree> trees,
                         std::span<const std::vector<std::uint64_t>> signatures,
                         std::size_t matching_trees = SIZE_MAX);
    /// Replaces the signatures of sections that have their trees.
    static void put_signatures(Sections& sections, std::span<const std::vector<std::uint64_t>> signatures);
    static void copy(const Sections& from, Sections& to);

    Partitions(const Sections& sections, const Columns& columns);

    std::uint32_t size() const { return signature_starts_.back(); }
    /// Children are numbered as partitions.
    std::span<const Node> nodes() const { return nodes_; }
    std::span<const std::uint32_t> roots() const { return roots_; }
    /// p(U, L) runs over this many trees, the first ones, and the signatures. The others serve the weighted
    /// rule alone.
    std::size_t matching_trees() const { return matching_trees_; }
    /// The first partition after that many trees.
    std::uint32_t end_of_trees(std::size_t trees) const {
        return trees < roots_.size() ? roots_[trees] : nodes_.size();
    }
    /// The number of relations in the longest chains that any partition holds.
    int longest_chain() const { return longest_chain_; }
    /// The number of relations in this partition's chains.
    int relations(std::uint32_t partition) const {
        return partition < nodes_.size() ? relations_[partition] : 0;
    }
    /// The l of CLARET-2.
    int extensions(std::uint32_t partition) const { return std::max(relations(partition) - 1, 0); }

    int signature_depths() const { return static_cast<int>(signature_starts_.size()) - 1; }
    /// The partition for unlisted signatures of that depth. At signature_depths() it is size().
    std::uint32_t first_signature(int depth) const { return signature_starts_[depth]; }
    std::uint32_t signature_partition(int depth, std::uint64_t signature) const;

private:
    Stored<Node> stored_nodes_;  // keeps the spans below alive
    Stored<std::uint64_t> stored_slots_;
    std::span<const Node> nodes_;
    std::span<const std::uint64_t> slots_;
    std::vector<std::uint32_t> roots_, signature_starts_;
    std::vector<std::uint8_t> relations_;
    std::size_t matching_trees_;
    int longest_chain_ = 0;
};

}  // namespace claret
