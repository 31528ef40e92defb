#include <algorithm>
#include <cmath>
#include <mutex>

#include "maxent/model.hpp"

namespace claret::maxent {
namespace {

class CorpusModel final : public Model {
public:
    explicit CorpusModel(const Design& design) : design_(design), sums_(design.event_count()) {
        for (const Feature& feature : design.features()) {
            for (std::size_t entry = 0; entry < feature.events.size(); ++entry) {
                sums_[feature.events[entry]] += feature.value(entry);
            }
        }
        largest_sum_ = std::ranges::max(sums_);
        observed_shortfall_ = weighted_shortfall(design.frequencies()) / design.total();
        for (const double frequency : design.frequencies()) {
            const double share = frequency / design.total();
            entropy_ -= share * std::log(share);
        }
    }

    double move_to(std::span<const double> parameters) override {
        design_.score(parameters, probabilities_);
        return normalise(probabilities_) - design_.mean_score(parameters) - entropy_;
    }

    double expectation(std::size_t feature) const override {
        return design_.features()[feature].weighted_sum(probabilities_);
    }

    std::vector<Share> shares(std::size_t index) const override {
        std::call_once(ranked_, [this] { rank_sums(); });
        std::vector<Share> shares = empty_shares_;
        const Feature& feature = design_.features()[index];
        for (std::size_t entry = 0; entry < feature.events.size(); ++entry) {
            const std::uint32_t event = feature.events[entry];
            shares[ranks_[event]].expectation +=
                std::max(probabilities_[event], least_probability) * feature.value(entry);
        }
        return shares;
    }

    double shortfall() const override { return weighted_shortfall(probabilities_); }
    std::vector<double> event_probabilities() const override { return probabilities_; }
    double largest_sum() const override { return largest_sum_; }
    double observed_shortfall() const override { return observed_shortfall_; }

private:
    double weighted_shortfall(std::span<const double> weights) const {
        double total = 0;
        for (std::size_t event = 0; event < sums_.size(); ++event) {
            total += weights[event] * (largest_sum_ - sums_[event]);
        }
        return total;
    }

    void rank_sums() const {
        std::vector<double> distinct = sums_;
        std::ranges::sort(distinct);
        distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
        for (const double sum : distinct) empty_shares_.push_back({sum, 0});
        for (const double sum : sums_)
            ranks_.push_back(std::ranges::lower_bound(distinct, sum) - distinct.begin());
    }

    const Design& design_;
    std::vector<double> sums_;
    double largest_sum_ = 0;
    double observed_shortfall_ = 0;
    double entropy_ = 0;
    std::vector<double> probabilities_;

    // Only IIS groups the events by their sums.
    mutable std::once_flag ranked_;
    mutable std::vector<Share> empty_shares_;
    mutable std::vector<std::uint32_t> ranks_;
};

}  // namespace

std::unique_ptr<Model> corpus_model(const Design& design) {
    return std::make_unique<CorpusModel>(design);
}

}  // namespace claret::maxent
