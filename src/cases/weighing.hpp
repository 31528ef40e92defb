#pragma once

#include <span>

#include "cases/rules.hpp"
#include "cases/weight.hpp"

namespace claret::cases {

/// One weight for each case of a table.
using Weights = std::vector<Weight>;

Weights initial_weights(const Table& table);

/// The chance that a cell and a finding agree.
inline double agreement(const Cell& cell, const Finding& finding) {
    return cell.confidence * finding.capped + (1 - cell.confidence) * (1 - finding.capped);
}

/// A case's weight after a finding. The grouping fixes the last bit, and so the printed digits.
inline Weight weigh(Weight weight, const Cell& cell, const Finding& finding) {
    if (cell.relevance == 1) return weight * Weight(agreement(cell, finding));
    return weight * Weight(1 - cell.relevance) +
           (weight * Weight(cell.relevance)) * Weight(agreement(cell, finding));
}

std::map<std::string, double> probabilities_of(const Table& table, const Weights& weights);

/// The weights after boosting. The findings are in table order, each event at most once.
Weights boosted_weights(const Table& table, std::span<const Finding> findings, Boost method,
                        const Progress& progress);

}  // namespace claret::cases
