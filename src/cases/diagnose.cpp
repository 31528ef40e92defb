#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "cases/weighing.hpp"

namespace claret::cases {
namespace {

constexpr double acceptance_slack = 1e-9;

/// How one case, taken alone, fits the evidence.
struct Fit {
    Weight weight;
    double kept = 1;  // of its weight, relative to a perfect match
    bool applicable = false;
};

Fit fit_of(const Case& item, std::span<const Finding> findings) {
    Weight weight(item.weight);
    double kept = 1, relevant = 0, mismatched = 0;
    for (const Finding& finding : findings) {
        const Cell& cell = item.cells[finding.event];
        weight = weigh(weight, cell, finding);
        const double perfect = std::max(finding.capped, 1 - finding.capped);
        kept *= (1 - cell.relevance + cell.relevance * agreement(cell, finding)) /
                (1 - cell.relevance + cell.relevance * perfect);
        const double stake = cell.relevance * 2 * std::abs(finding.confidence - 0.5);
        relevant += stake;
        mismatched += stake * std::abs(cell.confidence - static_cast<double>(finding.confidence > 0.5));
    }
    return {weight, kept, item.weight > 0 && relevant > 0 && mismatched / relevant < 0.5 - acceptance_slack};
}

std::vector<Fit> fits_of(const Table& table, std::span<const Finding> findings, const Progress& progress) {
    constexpr std::size_t updates_per_task = 1'000'000, tasks_per_report = 64;
    const std::size_t count = table.cases.size(), grain = 1 + updates_per_task / (1 + findings.size());
    std::vector<Fit> fits(count);
    for (std::size_t first = 0; first < count; first += grain * tasks_per_report) {
        report(progress, "weighing cases", first, count);
        const tbb::blocked_range batch(first, std::min(count, first + grain * tasks_per_report), grain);
        tbb::parallel_for(batch, [&](const auto& part) {
            for (std::size_t i = part.begin(); i < part.end(); ++i)
                fits[i] = fit_of(table.cases[i], findings);
        });
    }
    return fits;
}

std::vector<std::string> accepted_hypotheses(const Table& table, std::span<const Fit> fits,
                                             const std::map<std::string, double>& probabilities,
                                             double boundary) {
    std::set<std::string> accepted;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        if (!fits[i].applicable) continue;
        for (const std::string& name : table.cases[i].hypotheses) {
            if (std::max(probabilities.at(name), fits[i].kept) >= boundary - acceptance_slack)
                accepted.insert(name);
        }
    }
    return {accepted.begin(), accepted.end()};
}

}  // namespace

Weights initial_weights(const Table& table) {
    Weights weights;
    weights.reserve(table.cases.size());
    for (const Case& item : table.cases) weights.emplace_back(item.weight);
    return weights;
}

std::map<std::string, double> probabilities_of(const Table& table, const Weights& weights) {
    std::unordered_map<std::string_view, Weight> sums;
    Weight total;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        total += weights[i];
        for (const std::string& name : table.cases[i].hypotheses) sums[name] += weights[i];
    }
    std::map<std::string, double> probabilities;
    for (const auto& [name, sum] : sums) {
        probabilities.emplace(name, total.is_zero() ? 0 : (sum / total).nearest_double());
    }
    return probabilities;
}

Diagnosis diagnose(const Table& table, const Evidence& evidence, const Options& options,
                   const Progress& progress) {
    check_table(table);
    const std::vector<Finding> findings = findings_of(table, evidence, options);
    const bool boosted = options.boost != Boost::none;
    Weights weights =
        boosted ? boosted_weights(table, in_table_order(findings), options.boost, progress) : Weights();

    const std::vector<Fit> fits = fits_of(table, findings, progress);
    Diagnosis diagnosis;
    diagnosis.weights.reserve(fits.size());
    weights.reserve(fits.size());
    for (const Fit& fit : fits) {
        diagnosis.weights.push_back(fit.weight.nearest_double());
        if (!boosted) weights.push_back(fit.weight);
    }
    diagnosis.probabilities = probabilities_of(table, weights);
    diagnosis.accepted = accepted_hypotheses(table, fits, diagnosis.probabilities, options.boundary);
    return diagnosis;
}

}  // namespace claret::cases
