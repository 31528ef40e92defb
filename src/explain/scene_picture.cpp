#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "explain/label_attribute.hpp"
#include "explain/markup.hpp"
#include "explain/panel.hpp"
#include "explain/scene.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

constexpr double scene_margin = 40;

/// An occurrence that lies mostly on earlier ones would only hide them.
std::vector<const Occurrence*> visible_occurrences(const Pattern& scene,
                                                   std::span<const Occurrence> occurrences) {
    std::vector<const Occurrence*> visible;
    std::vector<bool> covered(scene.part_count());
    for (const Occurrence& occurrence : occurrences) {
        const auto is_covered = [&](const FoundPart& part) -> bool { return covered.at(part.unknown); };
        if (2 * std::ranges::count_if(occurrence.mapping, is_covered) >= std::ssize(occurrence.mapping))
            continue;
        for (const FoundPart& part : occurrence.mapping) covered[part.unknown] = true;
        visible.push_back(&occurrence);
    }
    return visible;
}

/// Above the occurrence or, if the parts or another label are in the way there, on its least crowded side.
class LabelPlacer {
public:
    LabelPlacer(const Pattern& scene, std::span<const Point> places, const Point& size)
        : taken_(places.begin(), places.end()), size_(size) {
        for (const Relation& relation : scene.relations())
            take(places[relation.source], places[relation.target]);
    }

    Point place(const Bounds& around, double half_width) {
        const Point across{around.size.x / 2 + half_width + 14, 0}, down{0, around.size.y / 2 + 20};
        std::array sides{around.centre() - down, around.centre() + down, around.centre() + across,
                         around.centre() - across};
        for (Point& side : sides) side.x = std::max(half_width, std::min(side.x, size_.x - half_width));
        const Point best = std::ranges::min(sides, {}, [&](const Point& side) {
            return std::ranges::count_if(taken_, [&](const Point& point) {
                return std::abs(point.x - side.x) < half_width + 6 && std::abs(point.y - side.y) < 15;
            });
        });
        take(best - Point{half_width, 0}, best + Point{half_width, 0});
        return best;
    }

private:
    void take(const Point& from, const Point& to) {
        const int steps = std::min(static_cast<int>(length(to - from) / 20) + 1, 20);
        for (int step = 0; step <= steps; ++step) taken_.push_back(from + (to - from) * (1.0 * step / steps));
    }

    std::vector<Point> taken_;
    Point size_;
};

Point picture_size(std::span<const Point> places) {
    const Point shape = Bounds::of(places).size;
    const double width = std::clamp(90 * std::sqrt(places.size()), 400.0, 1080.0);
    const double height = std::clamp(width * shape.y / (shape.x + 1e-9), 60.0, 0.7 * width);
    return {width + 2 * scene_margin, height + 2 * scene_margin};
}

}  // namespace

std::string occurrence_label(const Occurrence& occurrence) {
    const Pattern& learned = *occurrence.pattern;
    return learned.classes.empty() ? learned_name(learned, occurrence.index) : class_list(learned);
}

std::map<std::string, LabelUse> label_uses(std::span<const Occurrence> occurrences) {
    std::map<std::string, LabelUse> uses;
    for (const Occurrence& occurrence : occurrences) ++uses[occurrence_label(occurrence)].occurrences;
    double rank = 0;
    for (auto& [label, use] : uses) use.hue = 360 * (++rank - 0.4) / uses.size();
    return uses;
}

Highlight highlight_of(const Pattern& scene, const Occurrence& occurrence) {
    Highlight highlight;
    std::map<std::uint32_t, std::uint32_t> found_at;
    for (const auto [learned, unknown] : occurrence.mapping) {
        highlight.parts.insert(unknown);
        found_at[learned] = unknown;
    }
    for (const Relation& relation : occurrence.pattern->relations()) {
        if (!found_at.contains(relation.source) || !found_at.contains(relation.target)) continue;
        const std::uint32_t from = found_at[relation.source], to = found_at[relation.target];
        if (edge(from, to, scene.graph()).second || edge(to, from, scene.graph()).second)
            highlight.add_link(from, to);
    }
    return highlight;
}

std::string occurrences_svg(const Pattern& scene, std::span<const Occurrence> occurrences, YAxis y_axis) {
    const std::vector<Point> places = lay_out(scene, y_axis);
    const Point size = picture_size(places), margin{scene_margin, scene_margin};
    const Panel panel(scene, places, {margin, size - margin * 2}, label_attribute(std::array{&scene}));
    const std::string title = "What was found in " + escaped(scene.name);
    if (!panel.is_drawn()) return svg_document(size, title, panel.stand_in());

    const std::map<std::string, LabelUse> uses = label_uses(occurrences);
    std::vector<PartLook> looks(scene.part_count(), {"#fff", R"(stroke="#889")"});
    LabelPlacer placer(scene, panel.places(), size);
    std::string halos, labels;
    for (const Occurrence* occurrence : visible_occurrences(scene, occurrences)) {
        const std::string label = occurrence_label(*occurrence);
        const LabelUse& use = uses.at(label);
        const Highlight highlight = highlight_of(scene, *occurrence);
        halos += fmt::format(
            R"(<path stroke="{}" stroke-width="{:.0f}" stroke-linecap="round" opacity=".6" d="{}{}"/>)",
            use.light(), 2 * panel.radius() + 9, highlight.links_path(panel.places()),
            highlight.parts_path(panel.places()));
        std::vector<Point> its_places;
        for (const auto [learned, unknown] : occurrence->mapping) {
            its_places.push_back(panel.places()[unknown]);
            looks[unknown].fill = use.light();
            looks[unknown].note +=
                fmt::format("\n{} of {}", escaped(without_json_quotes(occurrence->pattern->ids()[learned])),
                            escaped(learned_name(*occurrence->pattern, occurrence->index)));
        }
        constexpr std::size_t most_bytes = 24;
        const std::string score = occurrence->score < 1 ? fmt::format(" {:.2f}", occurrence->score) : "";
        const double half_width = 3.6 * (std::min(label.size(), most_bytes) + score.size());
        const Point at = placer.place(Bounds::of(its_places), half_width);
        labels += fmt::format(
            R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="16" rx="4" fill="#fff" opacity=".75"/>)",
            at.x - half_width, at.y - 8, 2 * half_width);
        labels += svg_text(at + Point{0, 4},
                           fmt::format(R"(font-size="13" font-weight="bold" fill="{}")", use.dark()),
                           escaped(label, most_bytes) + score);
    }
    std::string elements = halos + panel.relations("#33333d", false, [](const Relation&) { return true; });
    for (std::uint32_t part = 0; part < looks.size(); ++part) elements += panel.part(part, looks[part]);
    return svg_document(size, title, elements + labels);
}

}  // namespace claret
