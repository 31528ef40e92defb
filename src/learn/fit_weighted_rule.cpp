#include <fmt/format.h>

#include "claret/error.hpp"
#include "learn/fit_rules.hpp"
#include "learn/ridge.hpp"
#include "learn/ridge_descent.hpp"
#include "model/model_parts.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

/// Up to here the weights are solved for exactly, in time that grows with the cube of the number of patterns.
constexpr std::size_t most_exact_patterns = 4500;
/// Descent keeps a dozen copies of the table, so with many classes the exact solution on a sample is the
/// cheaper.
constexpr std::size_t many_classes = 200, most_patterns_of_many_classes = 10'000;
constexpr std::size_t most_held_out = 1500;

CountRows rows_of(const ModelDraft& draft, const Partitions& partitions,
                  std::span<const std::uint32_t> patterns) {
    const PatternStore store(draft.sections);
    CountRows rows(patterns.size());
    const auto count = [&](std::size_t i) {
        rows[i] = counts_of(store.pattern(patterns[i]), draft.settings.schema, partitions);
    };
    parallel_each(rows.size(), count, draft.progress, "counting chains");
    return rows;
}

HeldOutScores solve_exactly(const ModelDraft& draft, const CountRows& rows,
                            std::span<const std::uint32_t> labels, const TableLayout& layout,
                            std::span<float> table) {
    const Partitions& partitions = layout.partitions;
    Eigen::MatrixXf kernel = Eigen::MatrixXf::Zero(rows.size(), rows.size());
    const std::array<std::uint32_t, 3> bounds{0, partitions.first_signature(0), partitions.size()};
    for (int block = 0; block < 2 && bounds[block] < bounds[block + 1]; ++block) {
        report(draft.progress, "fitting weights", block, 3);
        Eigen::VectorXf scales(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i)
            scales[i] = Blocks(rows[i], partitions, layout.signature_weight).scales[block];
        kernel += scales.asDiagonal() * shared_strengths(rows, partitions, bounds[block], bounds[block + 1]) *
                  scales.asDiagonal();
    }
    report(draft.progress, "fitting weights", 2, 3);
    RidgeFit fit =
        fit_ridge(std::move(kernel), draft.settings.ridge, labels, draft.settings.labels, most_held_out);
    layout.scatter(layout.locate_all(rows), fit.weights, table);
    layout.to_steps(table);
    layout.to_table(table);
    return std::move(fit.held_out);
}

struct Sample {
    std::vector<std::uint32_t> fitted, held_out;
};

/// In random order, since the last ones are held out in turn. If there are too many, each label keeps its
/// first few.
Sample sample_for_exact_solution(const ModelDraft& draft) {
    std::vector<std::uint32_t> patterns = draft.random_patterns(draft.labels.size(), 4);
    std::vector<std::uint32_t> seen(draft.settings.labels.sets.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> turns(patterns.size());
    for (const std::uint32_t pattern : patterns) {
        const std::uint32_t turn = seen[draft.labels[pattern]]++;
        turns[pattern] = {pattern >= draft.first_new_pattern ? turn / 2 : turn, pattern};
    }
    if (patterns.size() > most_patterns_of_many_classes) {
        auto sorted = turns;
        std::ranges::sort(sorted);
        std::erase_if(patterns, [&](std::uint32_t pattern) {
            return turns[pattern] >= sorted[most_patterns_of_many_classes];
        });
    }
    return {patterns, {}};
}

/// As many patterns as a bounded amount of work allows: new ones and each label's first few before the
/// others. The order follows from the patterns' own bytes, so that what is held out stays so when a model is
/// updated.
Sample bounded_sample(const ModelDraft& draft, const Partitions& partitions) {
    constexpr double most_counts = 6e7, most_products = 1e9;
    constexpr std::uint32_t first_few = 10;
    double counts_per_pattern = 0;
    const CountRows probes = rows_of(draft, partitions, draft.random_patterns(100, 5));
    for (const auto& row : probes)
        counts_per_pattern += static_cast<double>(row.size()) / static_cast<double>(probes.size());
    const double affordable =
        std::min(most_counts, most_products / static_cast<double>(draft.settings.labels.classes.size()));
    const std::size_t wanted =
        std::max(most_exact_patterns, static_cast<std::size_t>(affordable / counts_per_pattern));

    const PatternStore store(draft.sections);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order(store.size());
    parallel_each(order.size(), [&](std::size_t i) {
        order[i] = {scramble(checksum(store.packed(i), 0) + draft.settings.seed), i};
    });
    std::ranges::sort(order);
    Sample sample;
    std::vector<std::uint32_t> seen(draft.settings.labels.sets.size()), others;
    for (const auto& [hash, pattern] : order) {
        const bool is_early = seen[draft.labels[pattern]]++ < first_few;
        const bool is_new = pattern >= draft.first_new_pattern && sample.fitted.size() < wanted / 2;
        if (is_early || is_new) {
            sample.fitted.push_back(pattern);
        } else {
            (hash % 10 == 0 && sample.held_out.size() < most_held_out ? sample.held_out : others)
                .push_back(pattern);
        }
    }
    others.resize(std::min(others.size(), wanted - std::min(wanted, sample.fitted.size())));
    sample.fitted.insert(sample.fitted.end(), others.begin(), others.end());
    return sample;
}

/// Fills `table` with the weights that an earlier model has for the same partitions, strengths and classes.
void carry_over(const Predecessor& predecessor, const Labels& labels, const TableLayout& layout,
                std::span<float> table) {
    const ModelParts& earlier = *predecessor.model;
    const TableLayout& old = earlier.weights().layout();

    const std::vector<std::string>& old_classes = earlier.settings.labels.classes;
    std::vector<std::pair<std::size_t, std::size_t>> columns;
    for (std::size_t c = 0; c < labels.classes.size(); ++c) {
        const auto found = std::ranges::lower_bound(old_classes, labels.classes[c]);
        if (found != old_classes.end() && *found == labels.classes[c])
            columns.emplace_back(c, found - old_classes.begin());
    }
    for (std::uint32_t partition = 0; partition < layout.partitions.size(); ++partition) {
        const std::uint32_t old_partition = predecessor.partitions[partition];
        const std::size_t old_first = old.first_rows[old_partition],
                          old_end = old.first_rows[old_partition + 1];
        for (std::size_t row = layout.first_rows[partition];
             row < layout.first_rows[partition + 1] && old_first < old_end; ++row) {
            const std::size_t old_row = std::min(old_first + row - layout.first_rows[partition], old_end - 1);
            for (const auto& [c, old_c] : columns)
                table[row * layout.width() + c] = earlier.weights().weight(old_row, old_c);
        }
    }
}

HeldOutScores score_held_out(const ModelDraft& draft, std::span<const std::uint32_t> patterns,
                             const TableLayout& layout, std::span<const float> table) {
    HeldOutScores held_out{layout.classes, draft.labels_of(patterns),
                           std::vector<float>(patterns.size() * layout.classes)};
    layout.score_all(table.data(), layout.locate_all(rows_of(draft, layout.partitions, patterns)),
                     held_out.scores);
    return held_out;
}

}  // namespace

HeldOutRecord fit_weighted_rule(ModelDraft& draft, const Partitions& partitions, const Predecessor& earlier,
                                Sections& sections) {
    Settings& settings = draft.settings;
    const std::size_t classes = settings.labels.classes.size();
    if (classes > most_weighted_classes) {
        throw InputError(fmt::format("the weighted rule takes at most {} classes; learn with --rule sum",
                                     most_weighted_classes));
    }
    const bool exact = draft.labels.size() <= most_exact_patterns || classes > many_classes;
    const Sample sample = exact ? sample_for_exact_solution(draft) : bounded_sample(draft, partitions);
    const CountRows rows = rows_of(draft, partitions, sample.fitted);
    const std::vector<std::uint32_t> labels = draft.labels_of(sample.fitted);

    std::vector<std::uint32_t> first_rows = first_rows_for(rows, partitions);
    const TableLayout layout{partitions, first_rows, classes, settings.signature_weight};
    std::vector<float> table(layout.size());
    HeldOutScores held_out;
    if (exact) {
        held_out = solve_exactly(draft, rows, labels, layout, table);
    } else {
        constexpr int cold_iterations = 60, warm_iterations = 25;
        if (earlier.model != nullptr) carry_over(earlier, settings.labels, layout, table);
        descend_ridge({layout, layout.locate_all(rows), labels, settings.labels, settings.ridge}, table,
                      earlier.model != nullptr ? warm_iterations : cold_iterations, draft.progress);
        held_out = score_held_out(draft, sample.held_out, layout, table);
    }
    WeightTable::put_into(sections, std::move(first_rows), table);

    HeldOutRecord record;
    record.patterns = held_out.size();
    settings.calibration = fit_calibration(held_out, settings.labels, record.merit);
    for (std::size_t i = 0; i < held_out.size(); ++i)
        record.typicalities.push_back(typicality_of(held_out.of(i)));
    return record;
}

}  // namespace claret
