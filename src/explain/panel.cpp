#include "explain/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "explain/markup.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

constexpr double least_radius = 2, lettered_radius = 5, legible_radius = 6, greatest_radius = 9;

/// Large enough to carry a label where the parts leave room, and smaller where most of them would overlap.
double radius_for(std::span<const Point> places) {
    std::vector<double> gaps;
    const std::size_t stride = places.size() / 200 + 1;
    for (std::size_t part = 0; part < places.size(); part += stride) {
        double gap = 1e3;
        for (std::size_t other = 0; other < places.size(); ++other) {
            if (other != part) gap = std::min(gap, length(places[other] - places[part]));
        }
        gaps.push_back(gap);
    }
    std::ranges::sort(gaps);
    const double least = places.size() <= 24 ? legible_radius : places.size() <= 100 ? 4 : least_radius;
    return std::max(0.36 * gaps[gaps.size() / 2], least);
}

std::optional<std::size_t> index_of_category(const std::vector<Attribute>& attributes,
                                             const std::optional<std::string>& name) {
    const auto found = std::ranges::find_if(attributes, [&](const Attribute& attribute) {
        return attribute.name == name && !attribute.is_numeric();
    });
    return found == attributes.end() ? std::nullopt : std::optional<std::size_t>(found - attributes.begin());
}

std::string coordinates(const Point& point) {
    return fmt::format("{:.1f} {:.1f}", point.x, point.y);
}

Point direction_of(const Point& offset) {
    return length(offset) > 0 ? offset * (1 / length(offset)) : Point{1, 0};
}

}  // namespace

Panel::Panel(const Pattern& pattern, std::vector<Point> places, const Bounds& frame,
             const std::optional<std::string>& label)
    : pattern_(pattern),
      frame_(frame),
      places_(fitted(std::move(places), frame)),
      values_(pattern.part_attributes()),
      label_attribute_(index_of_category(pattern.part_attributes(), label)) {
    if (!is_drawn()) return;
    const bool labelled = label_attribute_ || places_.size() <= most_numbered_parts;
    radius_ = std::min(radius_for(places_), labelled ? greatest_radius : legible_radius);
    // The letters of a molecule are worth a little crowding.
    if (label_attribute_ && places_.size() <= 120) radius_ = std::max(radius_, lettered_radius);
}

std::string Panel::stand_in() const {
    if (is_drawn()) return {};
    return svg_text(frame_.centre(), R"(font-size="12" fill="#667")",
                    pattern_.part_count() == 0
                        ? "no parts"
                        : fmt::format("too large to draw: {}, {}", counted(pattern_.part_count(), "part"),
                                      counted(pattern_.relations().size(), "relation")));
}

void Panel::trace_relation(const Relation& relation, int earlier_twins, std::string& path) const {
    const Point from = places_[relation.source], to = places_[relation.target];
    if (relation.source == relation.target) {
        const double size = radius_ + 2 * std::min(earlier_twins, 3);
        path += fmt::format("M{0}a{1:.1f} {1:.1f} 0 1 1 .1 0", coordinates(from), size);
        return;
    }
    // Parallel relations bow out to alternate sides.
    const Point along = direction_of(relation.source < relation.target ? to - from : from - to);
    const int bow = std::min((earlier_twins + 1) / 2, 4) * (earlier_twins % 2 == 0 ? -12 : 12);
    const Point bend = (from + to) * 0.5 + Point{-along.y, along.x} * bow;
    path +=
        fmt::format("M{}{} {}", coordinates(from), bow == 0 ? "" : "Q" + coordinates(bend), coordinates(to));
    if (!relation.directed) return;
    const Point back = direction_of(bend - to), tip = to + back * (radius_ + 1);
    const Point barbs = tip + back * (0.7 * radius_), side = Point{-back.y, back.x} * (0.35 * radius_);
    path += fmt::format("M{} {} {}", coordinates(barbs + side), coordinates(tip), coordinates(barbs - side));
}

std::string Panel::relations(std::string_view colour, bool dashed,
                             const std::function<bool(const Relation&)>& chosen) const {
    if (!is_drawn()) return {};
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> twins;
    std::string path;
    for (const Relation& relation : pattern_.relations()) {
        const int earlier_twins = twins[std::minmax(relation.source, relation.target)]++;
        if (chosen(relation)) trace_relation(relation, earlier_twins, path);
    }
    if (path.empty()) return {};
    const bool dense = pattern_.relations().size() > 2 * pattern_.part_count();
    return fmt::format(R"(<path fill="none" stroke="{}" stroke-width="{:.1f}"{} d="{}"/>)", colour,
                       std::max(radius_ / (dense ? 7 : 3.5), 0.7),
                       dashed ? R"( stroke-dasharray="4 2.5")" : "", path);
}

std::string Panel::tooltip(std::uint32_t part) const {
    constexpr std::size_t most_values = 8, most_bytes = 40;
    const auto entries = values_.of(part);
    std::string text;
    for (const auto& entry : entries.first(std::min(entries.size(), most_values))) {
        const double* number = std::get_if<double>(entry.value);
        text += fmt::format("\n{}: {}", escaped(pattern_.part_attributes()[entry.attribute].name, most_bytes),
                            number != nullptr ? fmt::format("{:.5g}", *number)
                                              : escaped(category_of(*entry.value), most_bytes));
    }
    return entries.size() > most_values ? text + "\n…" : text;
}

std::string Panel::part(std::uint32_t part, const PartLook& look) const {
    if (!is_drawn()) return {};
    const Point at = places_[part];
    std::string elements = fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}" {}><title>{}{}{}</title></circle>)", at.x,
        at.y, radius_, look.fill, look.outline, escaped(without_json_quotes(pattern_.ids()[part])), look.note,
        tooltip(part));
    std::string_view label = label_attribute_ ? std::string_view() : look.mark;
    for (const auto& entry : values_.of(part)) {
        if (entry.attribute == label_attribute_) label = category_of(*entry.value);
    }
    if (radius_ < lettered_radius || label.empty()) return elements;
    const double size = radius_ * (label.size() > 1 ? 1.15 : radius_ < legible_radius ? 1.55 : 1.35);
    return elements + svg_text(at + Point{0, 0.35 * size},
                               fmt::format(R"(font-size="{:.1f}" pointer-events="none")", size),
                               escaped(label));
}

std::string svg_text(const Point& at, std::string_view attributes, std::string_view text) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", at.x, at.y, attributes, text);
}

std::string svg_document(const Point& size, std::string_view title, std::string_view elements) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
        R"(role="img" aria-label="{2}" font-family="Helvetica,Arial,sans-serif" text-anchor="middle" )"
        R"(fill="#1c1c24" stroke-linejoin="round">)"
        "<style>.claret-group:hover circle{{stroke:#000;stroke-width:4}}</style>"
        R"(<rect width="100%" height="100%" fill="#fff"/>)"
        "\n{3}</svg>\n",
        size.x, size.y, title, elements);
}

}  // namespace claret
