#include "find/by_shape.hpp"

#include <numbers>
#include <unordered_set>

namespace claret::find {
namespace {

constexpr std::size_t most_anchors = 6;

void add_span(std::vector<Span>& spans, const SearchGraph& graph, std::uint32_t from, std::uint32_t to) {
    const Point offset = graph.points()[to] - graph.points()[from];
    const double distance = length(offset);
    if (distance > 0 && std::isfinite(distance))
        spans.push_back({from, to, distance, offset * (1 / distance)});
}

std::vector<Span> sorted_by_length(std::vector<Span> spans) {
    std::ranges::stable_sort(spans, {}, &Span::length);
    return spans;
}

std::vector<Span> joined_spans(const SearchGraph& graph) {
    std::vector<Span> spans;
    for (std::uint32_t part = 0; part < graph.size(); ++part) {
        for (const Link& link : graph.links(part)) add_span(spans, graph, part, link.to);
    }
    return sorted_by_length(std::move(spans));
}

std::vector<Span> neighbouring_spans(const SearchGraph& graph, const PointTree& tree, std::size_t per_part) {
    std::vector<PointTree::Neighbour> buffer(per_part + 1);  // the nearest is the part itself
    std::vector<Span> spans;
    for (std::uint32_t part = 0; part < graph.size(); ++part) {
        if (std::isnan(graph.points()[part].x)) continue;
        for (const auto& neighbour : tree.find(graph.points()[part], HUGE_VAL, buffer))
            add_span(spans, graph, part, neighbour.part);
    }
    return sorted_by_length(std::move(spans));
}

/// The longest spans, which fix a motion best.
std::vector<Span> anchors_among(const std::vector<Span>& spans) {
    std::vector<Span> anchors;
    for (auto span = spans.rbegin(); span != spans.rend() && anchors.size() < most_anchors; ++span) {
        const auto is_reverse = [&](const Span& anchor) {
            return anchor.from == span->to && anchor.to == span->from;
        };
        if (std::ranges::none_of(anchors, is_reverse)) anchors.push_back(*span);
    }
    return anchors;
}

/// The identity, and the reflections that no allowed turn can replace.
std::vector<Motion> reflections(const Space& space) {
    std::vector<Motion> all(1);
    const int flippable = !space.invariance.mirror ? 0 : space.invariance.rotation ? 1 : space.dimensions;
    for (int axis = 0; axis < flippable; ++axis) {
        for (std::size_t i = all.size(); i-- > 0;) {
            all.push_back(all[i]);
            all.back().axes[axis][axis] = -1;
        }
    }
    return all;
}

class ShapeSearch {
public:
    ShapeSearch(const Agreement& agreement, const PointTree& tree, const ShapeTolerance& tolerance)
        : learned_(agreement.learned),
          scene_(agreement.scene),
          effort_(agreement.effort),
          tolerance_(tolerance),
          fitter_(agreement, tree, tolerance) {}

    void run(const std::vector<Span>& anchors, const std::vector<Span>& spans) {
        const double reach = tolerance_.reach * learned_.radius();
        for (const Motion& reflection : reflections(tolerance_.space)) {
            // For each anchor, the spans on which an earlier overlay has laid it already.
            std::vector<std::unordered_set<std::uint64_t>> tried(anchors.size());
            for (std::size_t i = 0; i < anchors.size(); ++i) {
                const double shortest = tolerance_.allowed(0) * (anchors[i].length - reach);
                const double longest = tolerance_.allowed(HUGE_VAL) * (anchors[i].length + reach);
                for (auto span = std::ranges::lower_bound(spans, shortest, {}, &Span::length);
                     span != spans.end() && span->length <= longest; ++span) {
                    if (effort_.is_spent()) return;
                    if (tried[i].contains(std::uint64_t{span->from} << 32U | span->to)) continue;
                    const std::size_t known = found.size();
                    lay(anchors[i], *span, reflection, reach);
                    for (const Overlay& overlay : std::span(found).subspan(known)) {
                        const Images& images = overlay.candidate.place.images;
                        for (std::size_t later = i + 1; later < anchors.size(); ++later)
                            tried[later].insert(std::uint64_t{images[anchors[later].from]} << 32U |
                                                images[anchors[later].to]);
                    }
                }
            }
        }
    }

    std::vector<Overlay> found;

private:
    void lay(const Span& anchor, const Span& span, Motion motion, double reach) {
        const Space& space = tolerance_.space;
        motion.scale = tolerance_.allowed(span.length / anchor.length);
        if (space.invariance.rotation) motion.turn_onto(motion.turned(anchor.heading), span.heading);
        const Point slip =
            motion.turned(anchor.heading) * anchor.length - span.heading * (span.length / motion.scale);
        if (dot(slip, slip) > reach * reach) return;
        // In space, two parts leave the spin about their axis open.
        const int spins = space.invariance.rotation && space.dimensions == 3 ? 24 : 1;
        for (int spin = 0; spin < spins && !effort_.is_spent(); ++spin) {
            if (spin > 0)
                motion.turn(span.heading, std::cos(2 * std::numbers::pi / spins),
                            std::sin(2 * std::numbers::pi / spins));
            motion.shift = middle(scene_, span) - motion.turned(middle(learned_, anchor)) * motion.scale;
            if (!fitter_.is_promising(motion)) continue;
            std::optional<Overlay> overlay = fitter_.fit(motion);
            if (overlay && overlay->candidate.place.score >= tolerance_.least_score)
                found.push_back(std::move(*overlay));
        }
    }

    static Point middle(const SearchGraph& graph, const Span& span) {
        return (graph.points()[span.from] + graph.points()[span.to]) * 0.5;
    }

    const SearchGraph &learned_, &scene_;
    const Effort& effort_;
    const ShapeTolerance& tolerance_;
    OverlayFitter fitter_;
};

}  // namespace

bool has_shape(const SearchGraph& learned) {
    // Squares of lengths must not vanish.
    return learned.radius() > 1e-140 &&
           std::ranges::none_of(learned.points(), [](const Point& point) { return std::isnan(point.x); });
}

bool starts_from_neighbours(const SearchGraph& learned) {
    return joined_spans(learned).size() < 4;
}

SceneLayout::SceneLayout(const SearchGraph& scene, bool with_neighbours)
    : tree(scene.points()), joined(joined_spans(scene)) {
    constexpr std::size_t neighbours_per_part = 8;
    if (with_neighbours) neighbouring = neighbouring_spans(scene, tree, neighbours_per_part);
}

std::vector<Overlay> overlays_of(const Agreement& agreement, const SceneLayout& layout,
                                 const ShapeTolerance& tolerance) {
    const SearchGraph& learned = agreement.learned;
    ShapeSearch search(agreement, layout.tree, tolerance);
    search.run(anchors_among(joined_spans(learned)), layout.joined);
    if (starts_from_neighbours(learned))
        search.run(anchors_among(neighbouring_spans(learned, PointTree(learned.points()), 1)),
                   layout.neighbouring);
    return std::move(search.found);
}

}  // namespace claret::find
