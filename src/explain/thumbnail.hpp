#pragma once

#include <set>
#include <string>

#include "explain/layout.hpp"

namespace claret {

/// Some parts and relations of a pattern. A relation is given by its two parts, the lower first.
struct Highlight {
    std::set<std::uint32_t> parts;
    std::set<std::pair<std::uint32_t, std::uint32_t>> links;

    void add_link(std::uint32_t a, std::uint32_t b) { links.emplace(std::minmax(a, b)); }
    /// SVG path data, to be stroked with round caps, which turn the parts into dots.
    std::string parts_path(std::span<const Point> places) const;
    std::string links_path(std::span<const Point> places) const;
};

/// Small grey drawings of one pattern, each with something else picked out.
class Thumbnail {
public:
    static constexpr std::size_t most_parts = 150, most_relations = 400;

    Thumbnail(const Pattern& pattern, YAxis y_axis, double side);

    /// False if the pattern is empty, or too large to make out at this size.
    bool is_drawn() const { return !places_.empty(); }
    std::string svg(const Highlight& highlight, std::string_view colour) const;

private:
    std::vector<Point> places_;
    Point size_;
    std::string whole_;
};

}  // namespace claret
