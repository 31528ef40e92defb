#include <fmt/format.h>

#include "claret/error.hpp"
#include "learn/fit_rules.hpp"
#include "learn/ridge.hpp"
#include "learn/ridge_descent.hpp"
#include "learn/weight_sample.hpp"
#include "model/model_parts.hpp"

namespace claret {
namespace {

HeldOutScores solve_exactly(const ModelDraft& draft, const CountRows& rows, const Groups& labels,
                            const TableLayout& layout, std::span<float> table) {
    const Partitions& partitions = layout.partitions;
    const std::vector<RowsRead> located = layout.locate_all(rows);
    Eigen::MatrixXf kernel = Eigen::MatrixXf::Zero(rows.size(), rows.size());
    const std::array<std::uint32_t, 3> bounds{0, partitions.first_signature(0), partitions.size()};
    for (int block = 0; block < 2 && bounds[block] < bounds[block + 1]; ++block) {
        report(draft.progress, "fitting weights", block, 3);
        Eigen::VectorXf scales(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) scales[i] = located[i].scales[block];
        kernel += scales.asDiagonal() * shared_strengths(rows, partitions, bounds[block], bounds[block + 1]) *
                  scales.asDiagonal();
    }
    report(draft.progress, "fitting weights", 2, 3);
    RidgeFit fit =
        fit_ridge(std::move(kernel), draft.settings.ridge, labels, draft.settings.labels, most_held_out);
    layout.scatter(located, fit.weights, table);
    layout.to_steps(table);
    layout.to_table(table);
    return std::move(fit.held_out);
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
        if (!old.has_rows(old_partition)) continue;
        const std::size_t first = layout.first_rows[partition];
        for (std::size_t row = first; row < layout.first_rows[partition + 1]; ++row) {
            const std::size_t old_row = old.row_for(old_partition, weakest + row - first);
            for (const auto& [c, old_c] : columns)
                table[row * layout.width() + c] = earlier.weights().weight(old_row, old_c);
        }
    }
}

HeldOutScores score_held_out(const ModelDraft& draft, std::span<const std::uint32_t> patterns,
                             const TableLayout& layout, std::span<const float> table) {
    HeldOutScores held_out{layout.classes, draft.labels_of(patterns),
                           std::vector<float>(patterns.size() * layout.classes)};
    layout.score_all(table.data(), layout.locate_all(draft.count_rows(layout.partitions, patterns)),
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
    const WeightSample sample = sample_for_weights(draft, partitions);
    const CountRows rows = draft.count_rows(partitions, members_of(sample.fitted));
    const Groups labels = labels_of(draft, sample.fitted);

    std::vector<std::uint32_t> first_rows = first_rows_for(rows, partitions);
    const TableLayout layout{partitions, first_rows, classes, settings.signature_weight};
    std::vector<float> table(layout.size());
    HeldOutScores held_out;
    if (sample.is_solved_exactly) {
        held_out = solve_exactly(draft, rows, labels, layout, table);
    } else {
        constexpr int cold_iterations = 60, warm_iterations = 25;
        if (earlier.model != nullptr) carry_over(earlier, settings.labels, layout, table);
        descend_ridge({layout, layout.locate_all(rows), members_of(labels), settings.labels, settings.ridge},
                      table, earlier.model != nullptr ? warm_iterations : cold_iterations, draft.progress);
        held_out = score_held_out(draft, sample.held_out, layout, table);
    }
    WeightTable::put_into(sections, std::move(first_rows), table);

    HeldOutRecord record;
    record.patterns = held_out.size();
    settings.calibration = fit_calibration(held_out, settings.labels, record.merit);
    settings.typicality = Typicality::fitted_to(held_out);
    for (std::size_t i = 0; i < held_out.size(); ++i)
        record.typicalities.push_back(settings.typicality.of(held_out.of(i)));
    return record;
}

}  // namespace claret
