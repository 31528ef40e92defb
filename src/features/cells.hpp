#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace claret {

/// Labelled patterns, in cells that the yes-or-no features chosen so far cannot split.
class Cells {
public:
    /// Starts with all patterns in one cell.
    explicit Cells(std::span<const std::uint32_t> labels);

    /// What a feature that holds for just these patterns says about the labels beyond what the cells do:
    /// their mutual information in nats, summed over the patterns, less what chance would give.
    double gain(std::span<const std::uint32_t> holders) const;
    void split(std::span<const std::uint32_t> holders);

private:
    struct Grouping {
        std::vector<std::uint32_t> group_of, sizes;

        void regroup(std::span<const std::uint32_t> first_keys, std::span<const std::uint32_t> second_keys);
    };

    /// The sum of `term(group, holders in it)` over the groups that have any.
    template <class Term>
    static double sum_over(const Grouping& grouping, std::span<const std::uint32_t> holders,
                           const Term& term);
    double entropy_of_split(std::uint32_t size, std::uint32_t held) const {
        return n_log_n_[size] - (n_log_n_[held] + n_log_n_[size - held]);
    }

    Grouping cells_, labels_in_cells_;
    std::vector<std::uint32_t> label_counts_;  // for each cell
    std::vector<double> n_log_n_;
};

}  // namespace claret
