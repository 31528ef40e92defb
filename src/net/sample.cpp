#include <fmt/format.h>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>

#include "net/csv.hpp"
#include "net/evaluate.hpp"
#include "net/numbers.hpp"

namespace claret::net {
namespace {

// Boost's distributions give the same draws with every standard library.
class Sampler {
public:
    Sampler(const Network& network, std::uint64_t seed)
        : network_(network), random_(seed), row_(network.columns.size()), cells_(network.columns.size()) {
        for (const Column& column : network.columns) {
            decimals_.push_back(parse_number(fmt::to_string(column.precision)).value_or(Number{}).decimals);
        }
    }

    const std::vector<std::string>& next_row() {
        for (const Tree& tree : network_.trees) {
            for_each_leaf(network_, tree, row_, [&](const TreeNode& leaf, double) {
                if (const auto* normal = std::get_if<NormalLeaf>(&leaf)) {
                    draw_number(*normal, tree.column);
                } else {
                    draw_level(std::get<MultistateLeaf>(leaf), tree.column);
                }
            });
        }
        return cells_;
    }

private:
    void draw_number(const NormalLeaf& leaf, std::size_t column) {
        const double precision = network_.columns[column].precision;
        const double draw = boost::random::normal_distribution<>(leaf.mean, leaf.sd)(random_);
        const double rounded = std::round(draw / precision) * precision + 0.0;  // adding 0 turns -0 into 0
        cells_[column] = fmt::format("{:.{}f}", rounded, decimals_[column]);
        // Later trees see the printed value: 3 × 0.1 is above a threshold of 0.3, but "0.3" is not.
        row_[column] = parse_number(cells_[column]).value_or(Number{}).value;
    }

    void draw_level(const MultistateLeaf& leaf, std::size_t column) {
        const std::size_t levels = leaf.counts.size();
        double left = boost::random::uniform_real_distribution<>(0, leaf.weight() + levels / 2.0)(random_);
        std::size_t level = 0;
        for (; level + 1 < levels && left >= leaf.counts[level] + 0.5; ++level)
            left -= leaf.counts[level] + 0.5;
        cells_[column] = network_.columns[column].levels[level];
        row_[column] = level;
    }

    const Network& network_;
    boost::random::mt19937_64 random_;
    std::vector<int> decimals_;
    std::vector<double> row_;
    std::vector<std::string> cells_;
};

}  // namespace

Table sample(const Network& network, const SampleOptions& options) {
    Table table{{}, "sample"};
    for (const Column& column : network.columns) table.columns.push_back({column.name, {}});
    Sampler sampler(network, options.seed);
    for (std::size_t row = 0; row < options.rows; ++row) {
        const auto& cells = sampler.next_row();
        for (std::size_t i = 0; i < cells.size(); ++i) table.columns[i].cells.push_back(cells[i]);
    }
    return table;
}

void sample_csv(const Network& network, const SampleOptions& options,
                const std::function<void(std::string_view)>& write) {
    constexpr std::size_t piece_bytes = std::size_t{1} << 16U;
    std::string text;
    for (const Column& column : network.columns) text += output_field(column.name) + ',';
    text.back() = '\n';
    Sampler sampler(network, options.seed);
    for (std::size_t row = 0; row < options.rows; ++row) {
        if (text.size() >= piece_bytes) write(std::exchange(text, {}));
        const auto& cells = sampler.next_row();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            text += network.columns[i].is_continuous() ? cells[i] : output_field(cells[i]);
            text += i + 1 < cells.size() ? ',' : '\n';
        }
    }
    write(text);
}

}  // namespace claret::net
