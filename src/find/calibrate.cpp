#include "find/calibrate.hpp"

#include <map>

#include "find/by_shape.hpp"
#include "model/model_parts.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret::find {
namespace {

constexpr std::size_t most_sampled_patterns = 2'000, most_probes = 100, most_classmates = 12,
                      fewest_probes = 5;
/// Thousands of pairs are laid over each other before the first scene is searched.
constexpr std::int64_t most_effort_per_pair = 30'000'000;

/// How a learned pattern differs from the classmate that explains it best.
struct Difference {
    double score = 0, stray = 0, scale = 1;
};

Difference difference_from(const SearchGraph& probe, const std::vector<const SearchGraph*>& classmates,
                           const AttributeReach& reach, const ShapeTolerance& tolerance) {
    const SceneLayout layout(probe, true);
    Difference difference;
    double best_gain = -HUGE_VAL;
    for (const SearchGraph* mate : classmates) {
        Effort effort(std::min(shape_effort_per_part * probe.size(), most_effort_per_pair));
        for (const auto& [candidate, motion] :
             overlays_of(Agreement(*mate, probe, reach, true, effort), layout, tolerance)) {
            if (candidate.gain() <= best_gain) continue;
            best_gain = candidate.gain();
            double squares = 0, count = 0;
            for (std::uint32_t part = 0; part < mate->size(); ++part) {
                if (candidate.place.images[part] == no_part) continue;
                const Point gap = motion(mate->points()[part]) - probe.points()[candidate.place.images[part]];
                squares += dot(gap, gap);
                count += 1;
            }
            difference = {candidate.place.score, std::sqrt(squares / count) / (motion.scale * mate->radius()),
                          std::max(motion.scale, 1 / motion.scale)};
        }
    }
    return difference;
}

double quantile_of(std::vector<Difference>& differences, double Difference::* field, double share) {
    std::ranges::sort(differences, {}, field);
    return differences[static_cast<std::size_t>(share * static_cast<double>(differences.size() - 1))].*field;
}

}  // namespace

ShapeTolerance measure_tolerance(const std::vector<SearchGraph>& learned, const Model& model,
                                 const AttributeReach& reach) {
    const Space& space = model.parts().settings.schema.space;
    const auto up_to = [&](double scale) { return space.invariance.scale ? HUGE_VAL : scale; };
    const ShapeTolerance strictest{space, up_to(1.25), 0.25, 0.75}, loosest{space, up_to(2), 0.6, 0.55};

    std::vector<std::uint32_t> sample = Random(0, 0).permutation(learned.size());
    std::erase_if(sample, [&](std::uint32_t index) { return !has_shape(learned[index]); });
    sample.resize(std::min(sample.size(), most_sampled_patterns));
    std::map<std::vector<std::string>, std::vector<const SearchGraph*>> classes;
    std::vector<std::pair<const SearchGraph*, const std::vector<const SearchGraph*>*>> probes;
    for (const std::uint32_t index : sample) {
        const std::vector<std::string> names = model.pattern(index).classes;
        if (names.empty()) continue;
        classes[names].push_back(&learned[index]);
        probes.emplace_back(&learned[index], &classes[names]);
    }
    std::erase_if(probes, [](const auto& probe) { return probe.second->size() < 2; });
    probes.resize(std::min(probes.size(), most_probes));

    const auto measure = [&](const ShapeTolerance& tolerance) {
        std::vector<Difference> differences(probes.size());
        parallel_each(probes.size(), [&](std::size_t i) {
            std::vector<const SearchGraph*> classmates;
            for (const SearchGraph* mate : *probes[i].second) {
                if (mate != probes[i].first && classmates.size() < most_classmates)
                    classmates.push_back(mate);
            }
            differences[i] = difference_from(*probes[i].first, classmates, reach, tolerance);
        });
        std::erase_if(differences, [](const Difference& difference) { return difference.score == 0; });
        return differences;
    };

    std::vector<Difference> differences = measure(loosest);
    if (differences.size() < fewest_probes) return strictest;
    ShapeTolerance tolerance = loosest;
    tolerance.reach =
        std::clamp(4 * quantile_of(differences, &Difference::stray, 0.5), strictest.reach, loosest.reach);
    tolerance.largest_scale = std::clamp(quantile_of(differences, &Difference::scale, 0.95),
                                         strictest.largest_scale, loosest.largest_scale);
    differences = measure(tolerance);
    if (differences.size() < fewest_probes) return tolerance;
    tolerance.least_score = std::clamp(quantile_of(differences, &Difference::score, 0.05) - 0.1,
                                       loosest.least_score, strictest.least_score);
    return tolerance;
}

}  // namespace claret::find
