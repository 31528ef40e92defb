#include "features/cells.hpp"

#include <cmath>
#include <map>

namespace claret {

void Cells::Grouping::regroup(std::span<const std::uint32_t> first_keys,
                              std::span<const std::uint32_t> second_keys) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> numbers;
    std::vector<std::uint32_t> groups(first_keys.size());
    for (std::size_t i = 0; i < groups.size(); ++i)
        groups[i] = numbers.try_emplace({first_keys[i], second_keys[i]}, numbers.size()).first->second;
    sizes.assign(numbers.size(), 0);
    for (const std::uint32_t group : groups) ++sizes[group];
    group_of = std::move(groups);
}

Cells::Cells(std::span<const std::uint32_t> labels) : n_log_n_(labels.size() + 1) {
    for (std::size_t n = 2; n < n_log_n_.size(); ++n) n_log_n_[n] = static_cast<double>(n) * std::log(n);
    cells_.group_of.assign(labels.size(), 0);
    labels_in_cells_.group_of.assign(labels.begin(), labels.end());
    split({});
}

void Cells::split(std::span<const std::uint32_t> holders) {
    std::vector<std::uint32_t> sides(cells_.group_of.size());
    for (const std::uint32_t pattern : holders) sides[pattern] = 1;
    cells_.regroup(cells_.group_of, sides);
    labels_in_cells_.regroup(labels_in_cells_.group_of, sides);
    label_counts_.assign(cells_.sizes.size(), 0);
    std::vector<bool> counted(labels_in_cells_.sizes.size());
    for (std::size_t pattern = 0; pattern < sides.size(); ++pattern) {
        const std::uint32_t group = labels_in_cells_.group_of[pattern];
        if (!counted[group]) ++label_counts_[cells_.group_of[pattern]];
        counted[group] = true;
    }
}

template <class Term>
double Cells::sum_over(const Grouping& grouping, std::span<const std::uint32_t> holders, const Term& term) {
    thread_local std::vector<std::uint32_t> tally;  // all zeros between uses
    tally.resize(std::max(tally.size(), grouping.sizes.size()));
    std::uint32_t* held = tally.data();
    for (const std::uint32_t pattern : holders) ++held[grouping.group_of[pattern]];
    double sum = 0;
    for (const std::uint32_t pattern : holders) {
        const std::uint32_t group = grouping.group_of[pattern];
        if (held[group] > 0) sum += term(group, held[group]);
        held[group] = 0;
    }
    return sum;
}

double Cells::gain(std::span<const std::uint32_t> holders) const {
    const double in_cells = sum_over(cells_, holders, [&](std::uint32_t cell, std::uint32_t held) {
        if (held == cells_.sizes[cell]) return 0.0;
        // By chance, a split gains half a nat for each degree of freedom.
        return entropy_of_split(cells_.sizes[cell], held) - (label_counts_[cell] - 1) / 2.0;
    });
    const double within_labels =
        sum_over(labels_in_cells_, holders, [&](std::uint32_t group, std::uint32_t held) {
            return entropy_of_split(labels_in_cells_.sizes[group], held);
        });
    // Rounded, so that features that are equally good tie whatever the order of the sums.
    return std::round((in_cells - within_labels) * 1e6) / 1e6;
}

}  // namespace claret
