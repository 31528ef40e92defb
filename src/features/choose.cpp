#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

#include "features/best.hpp"
#include "features/names.hpp"
#include "model/model_parts.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

constexpr std::size_t most_judged_patterns = 4000;

struct Holding {
    std::uint32_t pattern, chains;
};

/// The counts and labels of up to most_judged_patterns learned patterns.
struct CountSample {
    std::vector<std::uint32_t> labels;
    std::vector<std::vector<Holding>> by_partition;
};

CountSample sample_counts(const Model& model, const Progress& progress) {
    std::vector<std::uint32_t> chosen = Random(0, 0).permutation(model.size());
    chosen.resize(std::min(chosen.size(), most_judged_patterns));
    std::vector<std::vector<PartitionCount>> rows(chosen.size());
    parallel_each(
        rows.size(), [&](std::size_t i) { rows[i] = model.counts(model.pattern(chosen[i])); }, progress,
        "counting chains");

    const ModelParts& parts = model.parts();
    const auto labels = parts.database().labels();
    const bool has_labels_to_separate = parts.settings.labels.sets.size() > 1;
    CountSample sample{{}, std::vector<std::vector<Holding>>(parts.partitions.size())};
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
        sample.labels.push_back(has_labels_to_separate ? labels[chosen[i]] : i);
        for (const auto [partition, chains] : std::exchange(rows[i], {}))
            sample.by_partition[partition].push_back({i, chains});
    }
    return sample;
}

/// Finds the threshold that tells the labels apart best, and puts it midway between two counts that occur.
JudgedFeature judge_partition(std::uint32_t partition, std::vector<Holding> holdings, const Cells& undivided,
                              std::size_t patterns) {
    std::ranges::stable_sort(holdings, std::greater(), &Holding::chains);
    JudgedFeature judged{{.partition = partition}, {}};
    std::size_t best_size = 0;
    for (std::size_t size = 1; size <= holdings.size() && size < patterns; ++size) {
        const auto [pattern, chains] = holdings[size - 1];
        judged.holders.push_back(pattern);
        const std::uint32_t next = size < holdings.size() ? holdings[size].chains : 0;
        if (next == chains) continue;
        const double gain = undivided.gain(judged.holders);
        if (best_size > 0 && gain < judged.gain) continue;
        best_size = size;
        judged.gain = gain;
        judged.feature.at_least = next + (chains - next + 1) / 2;
    }
    judged.holders.resize(best_size);
    return judged;
}

/// All but the constant one, those that take the fewest words first.
std::vector<std::uint32_t> simplest_first(const Partitions& partitions) {
    constexpr int steps_per_depth = 4;
    std::vector<int> steps(partitions.size());
    for (std::size_t index = 0; index < partitions.nodes().size(); ++index) {
        const Node& node = partitions.nodes()[index];
        if (node.kind == Node::leaf) continue;
        steps[node.child] = steps[index] + 1;
        if (node.kind != Node::extension) steps[node.child + 1] = steps[index] + 1;
    }
    for (int depth = 0; depth < partitions.signature_depths(); ++depth) {
        std::fill(steps.begin() + partitions.first_signature(depth), steps.end(),
                  2 + steps_per_depth * depth);
    }
    std::vector<std::uint32_t> order(partitions.size() - 1);
    std::ranges::iota(order, 1);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t partition) { return steps[partition]; });
    return order;
}

void give_unique_names(const Model& model, std::vector<Feature>& features) {
    std::vector<std::uint32_t> partitions(features.size());
    std::ranges::transform(features, partitions.begin(), &Feature::partition);
    const std::vector<std::string> descriptions = model.describe(partitions);
    std::unordered_map<std::string, std::size_t> uses;
    for (std::size_t i = 0; i < features.size(); ++i) {
        const std::string plain = escaped_name(descriptions[i]);
        std::string& name = features[i].name = plain;
        while (!uses.try_emplace(name, 1).second) name = fmt::format("{} ({})", plain, ++uses[plain]);
    }
}

}  // namespace

std::vector<Feature> choose_features(const Model& model, const FeatureOptions& options) {
    CountSample sample = sample_counts(model, options.progress);
    const Cells undivided(sample.labels);
    const std::vector<std::uint32_t> order = simplest_first(model.parts().partitions);
    std::vector<JudgedFeature> candidates(order.size());
    parallel_each(
        order.size(),
        [&](std::size_t i) {
            candidates[i] = judge_partition(order[i], std::move(sample.by_partition[order[i]]), undivided,
                                            sample.labels.size());
        },
        options.progress, "judging partitions");

    std::vector<Feature> features;
    if (options.best > 0) {
        features = best_features(std::move(candidates), sample.labels, options.best, options.progress);
    } else {
        features.resize(candidates.size());
        for (const JudgedFeature& judged : candidates)
            features[judged.feature.partition - 1] = judged.feature;
    }
    give_unique_names(model, features);
    return features;
}

}  // namespace claret
