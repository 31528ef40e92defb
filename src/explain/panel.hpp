#pragma once

#include <functional>
#include <string>
#include <vector>

#include "explain/layout.hpp"
#include "formats/writers.hpp"

namespace claret {

/// In a larger pattern, numbers on the parts would only clutter it.
inline constexpr std::size_t most_numbered_parts = 20;

/// How a part is drawn.
struct PartLook {
    std::string fill;
    /// SVG attributes of its outline.
    std::string_view outline;
    /// Written on it if there is room and the parts have no label to show. Not escaped.
    std::string mark{};
    /// Added to its tooltip. Escaped.
    std::string note{};
};

/// One pattern, fitted into a rectangle of a picture. Its methods give SVG elements.
class Panel {
public:
    /// `label` names the attribute to write on the parts.
    Panel(const Pattern& pattern, std::vector<Point> places, const Bounds& frame,
          const std::optional<std::string>& label);

    /// False for a pattern that is empty or too large.
    bool is_drawn() const { return !places_.empty(); }
    /// The text that stands in for a pattern that is not drawn.
    std::string stand_in() const;
    const std::vector<Point>& places() const { return places_; }
    double radius() const { return radius_; }

    /// The relations that `chosen(relation)` picks, as one path.
    std::string relations(std::string_view colour, bool dashed,
                          const std::function<bool(const Relation&)>& chosen) const;
    std::string part(std::uint32_t part, const PartLook& look) const;

private:
    void trace_relation(const Relation& relation, int earlier_twins, std::string& path) const;
    std::string tooltip(std::uint32_t part) const;

    const Pattern& pattern_;
    Bounds frame_;
    std::vector<Point> places_;
    double radius_ = 0;
    ValuesByOwner values_;
    std::optional<std::size_t> label_attribute_;
};

/// Centred text. `text` is already escaped.
std::string svg_text(const Point& at, std::string_view attributes, std::string_view text);

/// A whole picture on white. Pointing at a group of class claret-group rings all its parts.
std::string svg_document(const Point& size, std::string_view title, std::string_view elements);

}  // namespace claret
