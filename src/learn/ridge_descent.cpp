#include "learn/ridge_descent.hpp"

#include <algorithm>
#include <cmath>

#include "support/minimise.hpp"

namespace claret {
namespace {

/// A unit for each row's steps: common partitions move all scores at once, so they need smaller moves than
/// rare ones.
std::vector<float> step_units(const RidgeProblem& problem) {
    const TableLayout& layout = problem.layout;
    // Partitions overlap, so each moves the scores more than its own use suggests.
    constexpr float caution = 5;
    std::vector<float> amounts, use(layout.size());
    for (const RowsRead& rows : problem.rows)
        amounts.insert(amounts.end(), layout.classes, caution * rows.scales[0]);
    layout.scatter(problem.rows, amounts, use);
    layout.to_steps(use);
    std::vector<float> units(layout.first_rows.back());
    for (std::size_t row = 0; row < units.size(); ++row)
        units[row] = 1 / std::sqrt(static_cast<float>(problem.ridge) + use[row * layout.width()]);
    return units;
}

}  // namespace

void descend_ridge(const RidgeProblem& problem, std::span<float> table, int iterations,
                   const Progress& progress) {
    const TableLayout& layout = problem.layout;
    const std::size_t classes = layout.classes;
    const std::vector<float> units = step_units(problem);
    const auto for_each_weight = [&](const auto& visit) {
        for (std::size_t row = 0; row < units.size(); ++row) {
            for (std::size_t c = 0; c < classes; ++c)
                visit(row * classes + c, table[row * layout.width() + c], units[row]);
        }
    };
    const auto load = [&](std::span<const double> point) {
        for_each_weight(
            [&](std::size_t i, float& step, float unit) { step = static_cast<float>(point[i] * unit); });
        layout.to_table(table);
    };
    std::vector<float> errors(problem.rows.size() * classes);
    const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
        load(point);
        layout.score_all(table.data(), problem.rows, errors);
        for (std::size_t pattern = 0; pattern < problem.rows.size(); ++pattern) {
            for (const std::uint32_t c : problem.labels.sets[problem.pattern_labels[pattern]])
                errors[pattern * classes + c] -= 1;
        }
        double loss = 0;
        for (const double error : errors) loss += error * error;
        std::ranges::fill(table, 0);
        layout.scatter(problem.rows, errors, table);
        layout.to_steps(table);
        for_each_weight([&](std::size_t i, float slope, float unit) {
            const double step = point[i] * unit;
            loss += problem.ridge * step * step;
            gradient[i] = (slope + problem.ridge * step) * unit;
        });
        return loss / 2;
    };

    std::vector<double> point(units.size() * classes);
    layout.from_table(table);
    for_each_weight([&](std::size_t i, float step, float unit) { point[i] = step / unit; });
    MinimiseOptions options;
    options.max_iterations = iterations;
    options.history = 5;
    options.keep_going = [&](int iteration, double /*value*/, std::span<const double> /*point*/) {
        report(progress, "fitting weights", iteration, iterations);
        return true;
    };
    minimise(objective, point, options);
    load(point);
}

}  // namespace claret
