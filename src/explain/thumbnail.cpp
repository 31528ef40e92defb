#include "explain/thumbnail.hpp"

#include <fmt/format.h>

namespace claret {

std::string Highlight::parts_path(std::span<const Point> places) const {
    std::string path;
    for (const std::uint32_t part : parts)
        path += fmt::format("M{:.0f} {:.0f}h0", places[part].x, places[part].y);
    return path;
}

std::string Highlight::links_path(std::span<const Point> places) const {
    std::string path;
    for (const auto& [a, b] : links)
        path +=
            fmt::format("M{:.0f} {:.0f} {:.0f} {:.0f}", places[a].x, places[a].y, places[b].x, places[b].y);
    return path;
}

// It is drawn at four times its size, so that whole numbers are exact enough.
Thumbnail::Thumbnail(const Pattern& pattern, YAxis y_axis, double side)
    : size_(Point{side, 0.75 * side} * 4) {
    if (pattern.part_count() > most_parts || pattern.relations().size() > most_relations) return;
    const Point margin{12, 12};
    places_ = fitted(lay_out(pattern, y_axis), {margin, size_ - margin * 2});
    Highlight all;
    for (std::uint32_t part = 0; part < pattern.part_count(); ++part) {
        if (out_degree(part, pattern.graph()) == 0) all.parts.insert(part);
    }
    for (const Relation& relation : pattern.relations()) all.add_link(relation.source, relation.target);
    whole_ = all.links_path(places_) + all.parts_path(places_);
}

std::string Thumbnail::svg(const Highlight& highlight, std::string_view colour) const {
    if (!is_drawn()) return {};
    return fmt::format(
        R"(<svg width="{:.0f}" height="{:.0f}" viewBox="0 0 {:.0f} {:.0f}" fill="none" stroke-linecap="round" )"
        R"(stroke="{}"><path stroke="#b4b4be" stroke-width="5" d="{}"/><path stroke-width="9" d="{}"/>)"
        R"(<path stroke-width="18" d="{}"/></svg>)",
        size_.x / 4, size_.y / 4, size_.x, size_.y, colour, whole_, highlight.links_path(places_),
        highlight.parts_path(places_));
}

}  // namespace claret
