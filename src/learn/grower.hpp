#pragma once

#include "learn/list_signatures.hpp"

namespace claret {

/// In a database of no more patterns than this, splitting goes on down to single chains.
inline constexpr std::size_t small_database = 200;

/// Grows trees on a sample of the learned patterns that is bounded in size.
class Grower {
public:
    explicit Grower(const ModelDraft& draft);

    const Columns& columns() const { return columns_; }
    /// Chains per pattern, with up to that many relations.
    double mean_chains(int longest_chain) const { return mean_chains_[longest_chain]; }
    /// Chains that are longer would be too many, or there are none.
    int longest_useful_chain() const { return longest_useful_chain_; }

    /// The trees numbered from `first` to `end`. A tree depends only on its number and the chain length.
    std::vector<Tree> trees(int longest_chain, std::size_t first, std::size_t end) const;

    /// Adds trees, and then deeper signatures, until the patterns of a small database have different counts
    /// wherever these can tell them apart.
    void separate_look_alikes(std::vector<Tree>& trees, SignatureLists& signatures) const;

private:
    const ModelDraft& draft_;
    Columns columns_;
    std::vector<Pattern> patterns_;
    std::vector<Chains> examples_;
    std::array<double, max_chain_relations + 1> mean_chains_{};
    int longest_useful_chain_ = 1;
};

/// Partitions that are not part of a model.
Partitions partitions_of(std::span<const Tree> trees, std::span<const std::vector<std::uint64_t>> signatures,
                         const Columns& columns);

}  // namespace claret
