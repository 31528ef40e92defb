#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partition/chains.hpp"

namespace claret {

/// Hashes of each part's neighbourhood (Weisfeiler-Leman colours): equal for parts whose labels and
/// surroundings are the same up to some depth.
class Signatures {
public:
    enum Detail {
        labels,     ///< Only the labelling columns count.
        everything  ///< Every attribute that the user gave, and the position.
    };

    /// Starts at depth 0, where a signature is the part's own label.
    void start(const Graph& graph, const Chains& chains, const Schema& schema, Detail detail = labels);
    /// Takes in one more step of relations, along and against their direction.
    void deepen(const Graph& graph);

    std::span<const std::uint64_t> of_parts() const { return current_; }
    std::span<const std::uint64_t> arc_labels() const { return arc_labels_; }

private:
    std::vector<std::uint64_t> current_, next_, arc_labels_;
    bool directed_ = false;
};

}  // namespace claret
