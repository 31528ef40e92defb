#pragma once

#include <Eigen/Core>
#include <map>

#include "learn/copies.hpp"
#include "learn/grower.hpp"

namespace claret {

inline constexpr std::size_t fewest_trees = 4, trial_trees = 16;
inline constexpr int most_signature_depths = 7;

/// The settings that learning chooses, at their defaults.
struct Choice {
    int longest_chain = 2;
    std::size_t trees = trial_trees;
    int signature_depths = 2;
    double signature_weight = 0.2;
    double ridge = 0.1;
};

/// What a choice made of each held-out pattern.
struct Outcome {
    std::vector<double> probabilities;  // pattern by pattern
    std::vector<double> losses;
};

/// Scores choices on a sample, by leave-one-out ridge regression.
class Trials {
public:
    Trials(const ModelDraft& draft, const Grower& grower);

    /// The patterns in the sample.
    std::size_t size() const { return patterns_.size(); }
    std::vector<Outcome> run(const std::vector<Choice>& choices);

private:
    Outcome run(const Choice& choice) const;
    CountRows rows_of(const Partitions& partitions) const;
    const Eigen::MatrixXf& shared_by_trees(int longest_chain, std::size_t trees);

    const ModelDraft& draft_;
    const Grower& grower_;
    std::vector<Pattern> patterns_;
    Groups labels_;
    Labels classes_;
    std::array<Eigen::MatrixXf, most_signature_depths + 1> shared_by_depths_;
    std::map<std::pair<int, std::size_t>, Eigen::MatrixXf> shared_by_trees_;
};

}  // namespace claret
