#include <algorithm>
#include <cmath>
#include <numeric>

#include "maxent/model.hpp"

namespace claret::maxent {
namespace {

/// For each event, the total frequency of the events that have the same row.
std::vector<double> row_frequencies(const Design& design) {
    // Each feature moves its events out of their groups into new ones; numbers of emptied groups are reused.
    constexpr auto none = std::uint32_t(-1);
    std::vector<std::uint32_t> group(design.event_count());
    std::vector<double> totals{design.total()};
    std::vector<std::uint32_t> successor{none}, split, unused;
    for (const Feature& feature : design.features()) {
        for (const std::uint32_t event : feature.events) {
            const std::uint32_t old = group[event];
            if (successor[old] == none) {
                if (unused.empty()) {
                    unused.push_back(totals.size());
                    totals.push_back(0);
                    successor.push_back(none);
                }
                successor[old] = unused.back();
                unused.pop_back();
                split.push_back(old);
            }
            group[event] = successor[old];
            totals[old] -= design.frequencies()[event];
            totals[group[event]] += design.frequencies()[event];
        }
        for (const std::uint32_t old : split) {
            successor[old] = none;
            if (totals[old] == 0) unused.push_back(old);
        }
        split.clear();
    }
    std::vector<double> frequencies(group.size());
    std::ranges::transform(group, frequencies.begin(), [&](std::uint32_t number) { return totals[number]; });
    return frequencies;
}

/// Over all bit vectors the features are independent, so nothing has to be enumerated.
class BitVectorModel final : public Model {
public:
    explicit BitVectorModel(const Design& design)
        : design_(design), row_frequencies_(row_frequencies(design)) {
        for (std::size_t event = 0; event < design.event_count(); ++event) {
            entropy_ -= design.frequencies()[event] / design.total() *
                        std::log(row_frequencies_[event] / design.total());
        }
        for (const Feature& feature : design.features()) observed_shortfall_ += 1 - feature.target;
    }

    double move_to(std::span<const double> parameters) override {
        parameters_.assign(parameters.begin(), parameters.end());
        on_.clear();
        off_.clear();
        log_z_ = 0;
        for (const double parameter : parameters) {
            const double odds = std::exp(-std::abs(parameter));
            const double likely = 1 / (1 + odds), unlikely = std::max(odds * likely, least_probability);
            on_.push_back(parameter > 0 ? likely : unlikely);
            off_.push_back(parameter > 0 ? unlikely : likely);
            log_z_ += std::max(parameter, 0.0) + std::log1p(odds);
        }
        return log_z_ - design_.mean_score(parameters) - entropy_;
    }

    double expectation(std::size_t feature) const override { return on_[feature]; }

    std::vector<Share> shares(std::size_t feature) const override {
        std::vector<Share> shares{{1, on_[feature]}};
        for (std::size_t other = 0; other < on_.size(); ++other) {
            if (other == feature) continue;
            shares.push_back({shares.back().sum + 1, 0});
            for (std::size_t rank = shares.size() - 1; rank > 0; --rank) {
                shares[rank].expectation =
                    shares[rank].expectation * off_[other] + shares[rank - 1].expectation * on_[other];
            }
            shares[0].expectation *= off_[other];
        }
        return shares;
    }

    double shortfall() const override { return std::accumulate(off_.begin(), off_.end(), 0.0); }

    std::vector<double> event_probabilities() const override {
        std::vector<double> values;
        design_.score(parameters_, values);
        for (std::size_t event = 0; event < values.size(); ++event) {
            values[event] =
                std::exp(values[event] - log_z_) * design_.frequencies()[event] / row_frequencies_[event];
        }
        return values;
    }

    double largest_sum() const override { return static_cast<double>(design_.features().size()); }
    double observed_shortfall() const override { return observed_shortfall_; }

private:
    const Design& design_;
    std::vector<double> row_frequencies_;
    double entropy_ = 0;
    double observed_shortfall_ = 0;
    std::vector<double> parameters_;
    std::vector<double> on_;
    std::vector<double> off_;
    double log_z_ = 0;
};

}  // namespace

std::unique_ptr<Model> bit_vector_model(const Design& design) {
    return std::make_unique<BitVectorModel>(design);
}

}  // namespace claret::maxent
