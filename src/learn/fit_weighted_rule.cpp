#include "learn/fit_rules.hpp"
#include "learn/ridge.hpp"
#include "rules/weight_table.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

constexpr std::size_t most_held_out = 1500;

HeldOutScores solve_exactly(const ModelDraft& draft, const CountRows& rows, std::span<const std::uint32_t> labels,
                            const TableLayout& layout, std::span<float> table) {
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
    layout.scatter(rows, fit.weights, table);
    layout.to_steps(table);
    layout.to_table(table);
    return std::move(fit.held_out);
}

}  // namespace

HeldOutRecord fit_weighted_rule(ModelDraft& draft, const Partitions& partitions, Sections& sections) {
    Settings& settings = draft.settings;
    // In a random order, so that the last ones are a fair sample to hold out.
    const std::vector<std::uint32_t> order = draft.random_patterns(draft.labels.size(), 4);
    const PatternStore store(draft.sections);
    CountRows shuffled(order.size());
    parallel_each(order.size(), [&](std::size_t i) { shuffled[i] = counts_of(store.pattern(order[i]), settings.schema, partitions); }, draft.progress, "counting chains");

    std::vector<std::uint32_t> first_rows = first_rows_for(shuffled, partitions);
    const TableLayout layout{partitions, first_rows, settings.labels.classes.size(),
                             settings.signature_weight};
    std::vector<float> table(layout.size());
    const HeldOutScores held_out = solve_exactly(draft, shuffled, draft.labels_of(order), layout, table);
    WeightTable::put_into(sections, std::move(first_rows), std::move(table));

    HeldOutRecord record;
    record.patterns = held_out.size();
    settings.calibration = fit_calibration(held_out, settings.labels, record.merit);
    for (std::size_t i = 0; i < held_out.size(); ++i)
        record.typicalities.push_back(std::ranges::max(held_out.of(i)));
    return record;
}

}  // namespace claret
