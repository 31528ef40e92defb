#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "net/csv.hpp"
#include "net/evaluate.hpp"
#include "net/ties.hpp"

namespace claret::net {
namespace {

// A normal leaf cut down to one interval.
struct Piece {
    double log_weight, mean, variance;
};

std::optional<Piece> cut_normal(const NormalLeaf& leaf, double low, double high) {
    const auto upper_tail = [](double z) { return std::erfc(z / std::numbers::sqrt2) / 2; };
    const auto density = [](double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); };
    const auto first_moment = [&](double z) { return std::isinf(z) ? 0 : z * density(z); };
    const double a = (low - leaf.mean) / leaf.sd, b = (high - leaf.mean) / leaf.sd;
    const double mass = a > 0 ? upper_tail(a) - upper_tail(b) : upper_tail(-b) - upper_tail(-a);
    if (mass < 1e-300) return {};
    const double shift = (density(a) - density(b)) / mass;
    const double spread = std::max(0.0, 1 + (first_moment(a) - first_moment(b)) / mass - shift * shift);
    return Piece{std::log(mass), leaf.mean + leaf.sd * shift, leaf.sd * leaf.sd * spread};
}

class Predictor {
public:
    Predictor(const Network& network, std::size_t target)
        : network_(network),
          target_(target),
          own_tree_(*std::ranges::find(network.trees, target, &Tree::column)) {
        for (const Tree& tree : network.trees) {
            if (std::ranges::binary_search(tree.parents(), target)) children_.push_back(&tree);
        }
    }

    // The best level and its probability.
    std::pair<std::string, double> level(Row row) const {
        const auto& levels = network_.columns[target_].levels;
        std::vector<double> costs(levels.size());
        for (std::size_t level = 0; level < levels.size(); ++level) {
            row[target_] = level;
            costs[level] = cell_nats(network_, own_tree_, row) + children_nats(row);
        }
        const std::size_t best = best_index(costs);
        double odds = 0;
        for (const double cost : costs) odds += std::exp(costs[best] - cost);
        return {levels[best], 1 / odds};
    }

    // The posterior mean and standard deviation.
    std::pair<double, double> number(Row row) const {
        const std::vector<Piece> pieces = posterior(row);
        const Piece heaviest = std::ranges::max(pieces, {}, &Piece::log_weight);
        const auto average = [&](const auto& quantity) {
            double sum = 0, weights = 0;
            for (const Piece& piece : pieces) {
                const double weight = std::exp(piece.log_weight - heaviest.log_weight);
                sum += weight * quantity(piece);
                weights += weight;
            }
            return sum / weights;
        };
        const double mean = heaviest.mean + average([&](const Piece& p) { return p.mean - heaviest.mean; });
        const double variance =
            average([&](const Piece& p) { return p.variance + (p.mean - mean) * (p.mean - mean); });
        return {mean, std::sqrt(variance)};
    }

private:
    double children_nats(Row row) const {
        double nats = 0;
        for (const Tree* child : children_) nats += cell_nats(network_, *child, row);
        return nats;
    }

    // The upper ends of the intervals on which the children's cost is constant. Thresholds in branches that
    // this row cannot reach would only cut an interval into parts of equal cost.
    std::vector<double> interval_ends(Row row) const {
        std::vector<double> ends{HUGE_VAL};
        for (const Tree* child : children_) {
            for (std::vector<std::size_t> open{0}; !open.empty();) {
                const auto* split = std::get_if<Split>(&child->nodes[open.back()]);
                open.pop_back();
                if (split == nullptr) continue;
                if (split->column == target_) ends.push_back(split->value);
                const auto yes = answer(network_, *split, row);
                if (yes.value_or(true)) open.push_back(split->yes);
                if (!yes.value_or(false)) open.push_back(split->no);
            }
        }
        std::ranges::sort(ends);
        ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
        return ends;
    }

    std::vector<Piece> posterior(Row row) const {
        const std::vector<double> ends = interval_ends(row);
        std::vector<double> costs;
        for (const double end : ends) {
            row[target_] = end;
            costs.push_back(children_nats(row));
        }
        const double least_cost = std::ranges::min(costs);  // a huge shared cost would swamp the other terms
        std::vector<Piece> pieces;
        for_each_leaf(network_, own_tree_, row, [&](const TreeNode& leaf, double log_weight) {
            for (std::size_t i = 0; i < ends.size(); ++i) {
                if (auto piece =
                        cut_normal(std::get<NormalLeaf>(leaf), i == 0 ? -HUGE_VAL : ends[i - 1], ends[i])) {
                    piece->log_weight += log_weight - (costs[i] - least_cost);
                    pieces.push_back(*piece);
                }
            }
        });
        return pieces;
    }

    const Network& network_;
    std::size_t target_;
    const Tree& own_tree_;
    std::vector<const Tree*> children_;
};

}  // namespace

Predictions predict(const Network& network, const Table& table, std::string_view target,
                    const Progress& progress) {
    const std::size_t column = network.column_index(target);
    const QueryData data = encode_for_network(table, network, column);
    const Predictor predictor(network, column);
    Predictions result;
    result.unseen_cells = data.unseen_cells;
    if (network.columns[column].is_continuous()) {
        result.mean.resize(table.rows());
        result.sd.resize(table.rows());
        for_each_row(data, progress, "predicting", [&](std::size_t i, Row row) {
            std::tie(result.mean[i], result.sd[i]) = predictor.number(row);
        });
    } else {
        result.level.resize(table.rows());
        result.probability.resize(table.rows());
        for_each_row(data, progress, "predicting", [&](std::size_t i, Row row) {
            std::tie(result.level[i], result.probability[i]) = predictor.level(row);
        });
    }
    return result;
}

std::string to_csv(const Predictions& predictions) {
    std::string csv = predictions.level.empty() ? "prediction,sd\n" : "prediction,probability\n";
    for (std::size_t i = 0; i < predictions.level.size(); ++i) {
        csv += fmt::format("{},{}\n", output_field(predictions.level[i]), predictions.probability[i]);
    }
    for (std::size_t i = 0; i < predictions.mean.size(); ++i) {
        csv += fmt::format("{},{}\n", predictions.mean[i], predictions.sd[i]);
    }
    return csv;
}

}  // namespace claret::net
