#include "find/tolerant.hpp"

#include "find/by_shape.hpp"
#include "find/by_structure.hpp"
#include "find/calibrate.hpp"
#include "model/model_parts.hpp"
#include "support/parallel.hpp"

namespace claret::find {
namespace {

/// Each learned pattern has a small effort of its own in a scene. Those that need more share this.
constexpr std::int64_t spare_effort_per_scene = 1'000'000'000;

Candidates laid_over_scene(const Agreement& agreement, const SceneLayout& layout,
                           const ShapeTolerance& tolerance) {
    Candidates found;
    for (Overlay& overlay : overlays_of(agreement, layout, tolerance))
        found.list.push_back(std::move(overlay.candidate));
    found.truncated = agreement.effort.is_spent();
    return found;
}

/// Takes candidates by gain. Touching patterns share a few parts, so a candidate stands if most of its parts
/// are new, and it still reaches its least score when the others count half.
std::vector<Place> winners_among(std::vector<Candidate> candidates, const std::vector<double>& least_scores,
                                 std::size_t scene_parts) {
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::gain);
    std::vector<bool> claimed(scene_parts);
    std::vector<Place> winners;
    for (Candidate& candidate : candidates) {
        const Images& images = candidate.place.images;
        int new_parts_ahead = 0;
        double credit = 0;
        for (std::size_t part = 0; part < images.size(); ++part) {
            if (images[part] == no_part) continue;
            new_parts_ahead += claimed[images[part]] ? -1 : 1;
            credit += candidate.credits[part] * (claimed[images[part]] ? 0.5 : 1);
        }
        if (new_parts_ahead <= 0 || credit < least_scores[candidate.place.learned] * candidate.size) continue;
        for (const std::uint32_t at : images) {
            if (at != no_part) claimed[at] = true;
        }
        for (const std::uint32_t at : candidate.covered) claimed[at] = true;
        winners.push_back(std::move(candidate.place));
    }
    std::ranges::stable_sort(winners, std::greater(), &Place::score);
    return winners;
}

}  // namespace

TolerantSearch::TolerantSearch(const std::vector<SearchGraph>& learned, const Model& model)
    : learned_(learned),
      reach_(learned, model.parts().settings.schema),
      tolerance_(measure_tolerance(learned, model, reach_)),
      needs_neighbours_(std::ranges::any_of(learned, [](const SearchGraph& graph) {
          return has_shape(graph) && starts_from_neighbours(graph);
      })) {}

Places TolerantSearch::find(const SearchGraph& scene, const Progress& progress) const {
    std::optional<SceneLayout> layout;
    if (!scene.points().empty()) layout.emplace(scene, needs_neighbours_);
    std::vector<Candidates> proposals(learned_.size());
    std::vector<double> least_scores(learned_.size());
    const auto propose = [&](std::size_t index, std::int64_t spare_effort) {
        const bool by_shape = layout && has_shape(learned_[index]);
        Effort effort(spare_effort +
                      (by_shape ? shape_effort_per_part : structure_effort_per_part) * scene.size());
        const Agreement agreement(learned_[index], scene, reach_, by_shape, effort);
        least_scores[index] = by_shape ? tolerance_.least_score : least_structural_score;
        proposals[index] =
            by_shape ? laid_over_scene(agreement, *layout, tolerance_) : grown_in_scene(agreement);
    };
    parallel_each(
        learned_.size(), [&](std::size_t index) { propose(index, 0); }, progress, "patterns sought:");

    std::vector<std::size_t> hard;
    for (std::size_t index = 0; index < proposals.size(); ++index) {
        if (proposals[index].truncated) hard.push_back(index);
    }
    parallel_each(
        hard.size(), [&](std::size_t i) { propose(hard[i], spare_effort_per_scene / std::ssize(hard)); },
        progress, "patterns sought again:");

    std::vector<Candidate> candidates;
    Places places;
    for (std::uint32_t index = 0; index < proposals.size(); ++index) {
        places.truncated |= proposals[index].truncated;
        for (Candidate& candidate : proposals[index].list) {
            candidate.place.learned = index;
            candidates.push_back(std::move(candidate));
        }
    }
    for (const Place& place : winners_among(std::move(candidates), least_scores, scene.size()))
        places.add(place.learned, place.score, place.images);
    return places;
}

}  // namespace claret::find
