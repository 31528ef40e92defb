#include <cmath>

#include "learn/copies.hpp"
#include "learn/fit_rules.hpp"
#include "search/search.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

constexpr std::size_t most_probes = 400, matched_per_probe = 12, neighbours_per_probe = 300;

/// A learned pattern and the others that are nearest to it.
struct Probe {
    std::uint32_t label;
    std::vector<Search::Candidate> neighbours;
};

/// The nearest patterns, best first. Matching them all would take too long and leaving out the further ones
/// would flatter a low P0, so these are taken to lose the same share of their chains in the matching as the
/// nearest did.
std::vector<Search::Candidate> neighbours_in(Search& search) {
    const auto shared_mass_of_matched = [&](std::span<const Search::Candidate> scores) {
        double sum = 0;
        for (std::size_t i = 0; i < scores.size(); ++i)
            sum += search.candidates()[i].matched ? scores[i].shared_mass : 0;
        return sum;
    };
    const std::vector bounds(search.candidates().begin(), search.candidates().end());
    search.best(matched_per_probe);
    std::vector neighbours(search.candidates().begin(), search.candidates().end());
    const double kept = shared_mass_of_matched(neighbours) / shared_mass_of_matched(bounds);
    const auto end = neighbours.begin() + std::min(neighbours.size(), neighbours_per_probe);
    std::ranges::partial_sort(neighbours, end, std::greater(), &Search::Candidate::log_probability);
    for (Search::Candidate& each : neighbours) each.shared_mass *= each.matched ? 1 : kept;
    return {neighbours.begin(), end};
}

/// As many groups as can be afforded, of those that leave a pattern with their label behind.
Groups groups_to_hold_out(const ModelDraft& draft) {
    std::vector<std::ptrdiff_t> label_sizes(draft.settings.labels.sets.size());
    for (const std::uint32_t label : draft.labels) ++label_sizes[label];
    std::vector<std::uint32_t> patterns = draft.random_patterns(draft.labels.size(), Purpose::sum_rule);
    std::erase_if(patterns, [&](std::uint32_t pattern) { return label_sizes[draft.labels[pattern]] < 2; });
    Groups groups = group_copies(draft, patterns);
    std::erase_if(groups, [&](const auto& group) {
        const std::vector<std::uint32_t> labels = draft.labels_of(group);
        return std::ranges::count(labels, labels.front()) == label_sizes[labels.front()];
    });
    const std::size_t affordable = 20 + 20'000 * draft.labels.size() / (draft.settings.parts + 1);
    groups.resize(std::min({groups.size(), most_probes, affordable}));
    return groups;
}

std::vector<Probe> probe(const ModelDraft& draft, const Database& database, const Cost& cost,
                         const Groups& groups) {
    std::vector<Probe> probes(groups.size());
    parallel_each(
        groups.size(),
        [&](std::size_t i) {
            thread_local Search search;
            const auto traced = database.traced(groups[i].front());
            std::vector<std::uint32_t> left_out = groups[i];
            std::ranges::sort(left_out);
            search.start(database, cost, traced->footprint, {.left_out = left_out});
            probes[i] = {draft.labels[groups[i].front()], neighbours_in(search)};
        },
        draft.progress, "choosing P0");
    return probes;
}

Merit merit_of(const ModelDraft& draft, std::span<const Probe> probes, const Cost& cost) {
    constexpr double least_probability = 0.002;  // so that one hopeless pattern cannot decide
    const Labels& labels = draft.settings.labels;
    Merit merit;
    std::vector<double> by_class;
    for (const Probe& each : probes) {
        const auto log_probability = [&](const auto& near) {
            return cost.log_probability(near.pair_mass, near.shared_mass);
        };
        by_class.assign(labels.classes.size(), 0);
        double total = 0, right = 0;
        for (const Search::Candidate& neighbour : each.neighbours) {
            const double weight =
                std::exp(log_probability(neighbour) - log_probability(each.neighbours.front()));
            total += weight;
            for (const std::uint32_t index : labels.sets[draft.labels[neighbour.pattern]])
                by_class[index] += weight;
        }
        for (const std::uint32_t index : labels.sets[each.label])
            right += by_class[index] / labels.sets[each.label].size();
        merit.loss -= std::log(least_probability + right / total) / probes.size();
        const std::size_t best = std::ranges::max_element(by_class) - by_class.begin();
        merit.accuracy += labels.includes(each.label, best) ? 1.0 / probes.size() : 0;
    }
    return merit;
}

/// The P0 with the least loss. A higher one has to gain noticeably, or a run without mistakes would make it
/// certain.
Merit choose_p0(const ModelDraft& draft, std::span<const Probe> probes, Cost& cost) {
    double mean_pair_mass = 0;
    for (const Probe& each : probes) mean_pair_mass += each.neighbours.front().pair_mass / probes.size();
    std::array<Cost, 18> trials;
    std::array<Merit, trials.size()> merits;
    parallel_each(trials.size(), [&](std::size_t i) {
        trials[i] = cost;
        trials[i].p0 = 20 * std::pow(1.25, i) / (cost.relative ? 1 : mean_pair_mass);
        merits[i] = merit_of(draft, probes, trials[i]);
    });
    std::size_t best = 0;
    for (std::size_t i = 1; i < trials.size(); ++i) {
        if (merits[i].loss < merits[best].loss - 0.2 / static_cast<double>(probes.size())) best = i;
    }
    cost = trials[best];
    return merits[best];
}

}  // namespace

HeldOutRecord fit_sum_rule(const ModelDraft& draft, const Database& database, Cost& cost, bool keep_cost) {
    const Groups groups = groups_to_hold_out(draft);
    if (groups.empty()) return {};

    std::vector<Probe> probes = probe(draft, database, cost, groups);
    HeldOutRecord record{merit_of(draft, probes, cost), probes.size(), {}};
    if (!keep_cost && draft.settings.labels.classes.size() > 1) {
        record.merit = choose_p0(draft, probes, cost);
        Cost raw = cost;
        raw.p0 = 1;
        raw.relative = false;
        std::vector<Probe> raw_probes = probe(draft, database, raw, groups);
        if (const Merit merit = choose_p0(draft, raw_probes, raw); merit.loss < 0.95 * record.merit.loss) {
            record.merit = merit;
            cost = raw;
            probes = std::move(raw_probes);
        }
    }
    for (const Probe& each : probes) {
        const Search::Candidate& nearest = each.neighbours.front();
        record.typicalities.push_back(static_cast<float>(similarity(nearest.pair_mass, nearest.shared_mass)));
    }
    return record;
}

}  // namespace claret
