#include "features/best.hpp"

#include <boost/dynamic_bitset.hpp>
#include <set>

#include "support/parallel.hpp"

namespace claret {
namespace {

/// Only so many are picked for what they add, and from so many of the best. That bounds the time.
constexpr std::size_t most_joint_picks = 200, most_rivals = 4000;
constexpr double duplicate_correlation = 0.9;

struct Rival {
    JudgedFeature judged;
    boost::dynamic_bitset<> holds;
};

bool are_near_duplicates(const Rival& first, const Rival& second) {
    thread_local boost::dynamic_bitset<> both;
    both = first.holds;
    both &= second.holds;
    const auto all = static_cast<double>(both.size()), a = static_cast<double>(first.judged.holders.size()),
               b = static_cast<double>(second.judged.holders.size());
    const double covariance = all * static_cast<double>(both.count()) - a * b;
    return std::abs(covariance) >= duplicate_correlation * std::sqrt(a * (all - a) * b * (all - b));
}

/// The best first, without those that split the patterns as an earlier one does, or not at all.
std::vector<Rival> distinct_rivals(std::vector<JudgedFeature> candidates, std::size_t patterns) {
    std::ranges::stable_sort(candidates, std::greater(), &JudgedFeature::gain);
    std::set<boost::dynamic_bitset<>> splits{boost::dynamic_bitset<>(patterns)};
    std::vector<Rival> rivals;
    for (JudgedFeature& candidate : candidates) {
        boost::dynamic_bitset<> holds(patterns);
        for (const std::uint32_t pattern : candidate.holders) holds.set(pattern);
        if (splits.insert(holds[0] ? ~holds : holds).second) rivals.push_back({std::move(candidate), holds});
    }
    return rivals;
}

/// Once the cells tell the labels apart as far as they can, picking starts afresh, for a second opinion.
std::vector<const Rival*> pick_jointly(std::span<const Rival> all, std::span<const std::uint32_t> labels,
                                       std::size_t count, const Progress& progress) {
    std::vector<const Rival*> picked, left;
    for (const Rival& rival : all) left.push_back(&rival);
    Cells cells(labels);
    while (picked.size() < count && !left.empty()) {
        report(progress, "picking features", picked.size(), count);
        std::vector<double> gains(left.size());
        parallel_each(left.size(), [&](std::size_t i) { gains[i] = cells.gain(left[i]->judged.holders); });
        const auto best = std::ranges::max_element(gains);
        if (*best <= 0) cells = Cells(labels);
        picked.push_back(*best <= 0 ? left.front() : left[best - gains.begin()]);
        cells.split(picked.back()->judged.holders);
        std::erase_if(left, [&](const Rival* rival) { return are_near_duplicates(*rival, *picked.back()); });
    }
    return picked;
}

}  // namespace

std::vector<Feature> best_features(std::vector<JudgedFeature> candidates,
                                   std::span<const std::uint32_t> labels, std::size_t count,
                                   const Progress& progress) {
    const std::vector<Rival> rivals = distinct_rivals(std::move(candidates), labels.size());
    std::vector<const Rival*> picked =
        pick_jointly(std::span(rivals).first(std::min(rivals.size(), most_rivals)), labels,
                     std::min(count, most_joint_picks), progress);
    for (const Rival& rival : rivals) {
        if (picked.size() == count) break;
        report(progress, "picking features", picked.size(), count);
        if (std::ranges::none_of(picked,
                                 [&](const Rival* other) { return are_near_duplicates(rival, *other); }))
            picked.push_back(&rival);
    }
    std::vector<Feature> features;
    features.reserve(picked.size());
    for (const Rival* rival : picked) features.push_back(rival->judged.feature);
    return features;
}

}  // namespace claret
