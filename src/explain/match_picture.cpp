#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include "claret/explain.hpp"
#include "explain/colours.hpp"
#include "explain/label_attribute.hpp"
#include "explain/markup.hpp"
#include "explain/panel.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

constexpr double cell_width = 290, caption_height = 44, cell_margin = 24, key_height = 26;
constexpr std::size_t most_columns = 4;
constexpr std::string_view kept_colour = "#33333d", lost_colour = "#d92b2b";
constexpr std::string_view confirmed_outline = R"(stroke="#1c1c24" stroke-width="1.2")";
constexpr std::string_view likely_outline = R"(stroke="#9a9aa6" stroke-width=".6")";
constexpr std::string_view unmapped_outline = R"(stroke="#d92b2b" stroke-width="1.5")";

/// One side of a match: for each of its parts, the pair that holds it or nullptr.
struct Side {
    const Pattern& pattern;
    std::uint32_t PartPair::* own;
    std::vector<const PartPair*> pairs;

    Side(const Pattern& of, std::uint32_t PartPair::* member, std::span<const PartPair> mapping)
        : pattern(of), own(member), pairs(of.part_count()) {
        for (const PartPair& pair : mapping) {
            if (pair.*own >= pairs.size()) throw std::invalid_argument("the match is of another pattern");
            pairs[pair.*own] = &pair;
        }
    }
};

/// Solid where the other pattern relates the two counterparts too, and otherwise red and dashed.
std::string compared_relations(const Panel& panel, const Side& side, const Side& other) {
    if (!panel.is_drawn()) return panel.stand_in();
    std::set<std::pair<const PartPair*, const PartPair*>> arcs;
    for (const auto& [source, target, directed] : other.pattern.relations()) {
        const PartPair *from = other.pairs[source], *to = other.pairs[target];
        if (from == nullptr || to == nullptr) continue;
        arcs.emplace(from, to);
        if (!directed) arcs.emplace(to, from);
    }
    const auto kept = [&](const Relation& relation) {
        const PartPair *from = side.pairs[relation.source], *to = side.pairs[relation.target];
        return arcs.contains({from, to}) || (!relation.directed && arcs.contains({to, from}));
    };
    return panel.relations(lost_colour, true, std::not_fn(kept)) + panel.relations(kept_colour, false, kept);
}

/// A rainbow along the pattern, so that a part mapped to the wrong place stands out among its neighbours.
std::vector<std::string> rainbow(const Panel& panel, std::size_t parts) {
    std::vector<Point> places = panel.places();
    places.resize(parts);
    const Bounds bounds = Bounds::of(places);
    const int along = bounds.size.x >= bounds.size.y ? 0 : 1, across = 1 - along;
    std::vector<std::uint32_t> order(parts);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t part) { return places[part][along]; });
    std::vector<std::string> colours(parts);
    for (std::size_t rank = 0; rank < parts; ++rank) {
        const double offset = places[order[rank]][across] - bounds.corner[across];
        colours[order[rank]] = pastel((rank + 0.5) / parts, (offset + 1) / (bounds.size[across] + 2));
    }
    return colours;
}

/// What both parts of a pair carry: the unknown part's id if all ids are short, and otherwise its number.
std::vector<std::string> pair_marks(const Pattern& unknown) {
    std::vector<std::string> marks(unknown.part_count());
    if (marks.size() > most_numbered_parts) return marks;
    for (std::uint32_t part = 0; part < marks.size(); ++part)
        marks[part] = without_json_quotes(unknown.ids()[part]);
    if (std::ranges::any_of(marks, [](const std::string& id) { return id.size() > 2; })) {
        for (std::size_t part = 0; part < marks.size(); ++part) marks[part] = std::to_string(part + 1);
    }
    return marks;
}

std::optional<std::string> common_label(const Pattern& unknown, std::span<const Match> matches) {
    std::vector patterns{&unknown};
    for (const Match& match : matches) patterns.push_back(match.pattern.get());
    return label_attribute(patterns);
}

class MatchPicture {
public:
    MatchPicture(const Pattern& unknown, std::span<const Match> matches, YAxis y_axis)
        : unknown_(unknown),
          matches_(matches),
          y_axis_(y_axis),
          columns_(std::min(matches.size() + 1, most_columns)),
          places_(lay_out(unknown, y_axis)),
          cell_height_(caption_height + 2 * cell_margin + drawing_height()),
          label_(common_label(unknown, matches)),
          panel_(unknown, places_, frame(0), label_),
          colours_(rainbow(panel_, unknown.part_count())),
          marks_(pair_marks(unknown)),
          groups_(unknown.part_count()) {}

    std::string svg() && {
        draw_unknown();
        for (std::size_t index = 0; index < matches_.size(); ++index) draw_match(index);
        for (const std::string& group : groups_) {
            if (!group.empty()) elements_ += fmt::format("<g class=\"claret-group\">{}</g>\n", group);
        }
        const std::size_t rows = matches_.size() / columns_ + 1;
        Point size{columns_ * cell_width, rows * cell_height_};
        if (!matches_.empty()) {
            draw_key({size.x / 2, size.y + key_height / 3});
            size.y += key_height;
        }
        return svg_document(size, escaped(unknown_.name) + " beside its matches", elements_);
    }

private:
    /// A flat pattern needs less height than a square one.
    double drawing_height() const {
        const Point size = Bounds::of(places_).size;
        return std::clamp(1.15 * (cell_width - 2 * cell_margin) * size.y / (size.x + 1e-9), 130.0, 230.0);
    }

    Point corner(std::size_t cell) const {
        const std::size_t row = cell / columns_;
        return {cell % columns_ * cell_width, row * cell_height_};
    }

    Bounds frame(std::size_t cell) const {
        return {corner(cell) + Point{cell_margin, caption_height + cell_margin},
                {cell_width - 2 * cell_margin, drawing_height()}};
    }

    void draw_caption(std::size_t cell, std::string_view title, std::string_view detail) {
        const Point top = corner(cell) + Point{cell_width / 2, 0};
        elements_ += svg_text(top + Point{0, 22}, R"(font-size="14" font-weight="bold")", title) +
                     svg_text(top + Point{0, 39}, R"(font-size="12" fill="#667")", detail) + '\n';
    }

    PartLook look_of(const PartPair* pair, const Side& other) const {
        if (pair == nullptr) return {"#fff", unmapped_outline, "", " is not mapped"};
        return {colours_[pair->unknown], pair->confirmed ? confirmed_outline : likely_outline,
                marks_[pair->unknown],
                fmt::format(" maps to {} ({})",
                            escaped(without_json_quotes(other.pattern.ids()[pair->*other.own])),
                            pair->confirmed ? "confirmed" : "likely")};
    }

    void draw_unknown() {
        elements_ += fmt::format(R"(<rect x="3" y="3" width="{}" height="{:.0f}" rx="8" fill="#f3f3f6"/>)",
                                 cell_width - 6, cell_height_ - 6);
        draw_caption(0, unknown_.name.empty() ? "unknown" : escaped(unknown_.name, 32),
                     fmt::format("{}, {}", counted(unknown_.part_count(), "part"),
                                 counted(unknown_.relations().size(), "relation")));
        if (matches_.empty()) {
            elements_ += panel_.stand_in() + panel_.relations(kept_colour, false, [](auto&) { return true; });
            for (std::uint32_t part = 0; part < groups_.size(); ++part)
                groups_[part] = panel_.part(part, {colours_[part], confirmed_outline, marks_[part]});
            return;
        }
        const Match& best = matches_.front();
        const Side side(unknown_, &PartPair::unknown, best.mapping);
        const Side other(*best.pattern, &PartPair::learned, best.mapping);
        elements_ += compared_relations(panel_, side, other);
        for (std::uint32_t part = 0; part < groups_.size(); ++part) {
            PartLook look = look_of(side.pairs[part], other);
            look.mark = marks_[part];
            groups_[part] = panel_.part(part, look);
        }
    }

    void draw_match(std::size_t index) {
        const Match& match = matches_[index];
        const Pattern& learned = *match.pattern;
        const Side side(learned, &PartPair::learned, match.mapping);
        const Side other(unknown_, &PartPair::unknown, match.mapping);
        Guide guide(learned.part_count());
        for (const PartPair& pair : match.mapping) {
            if (panel_.is_drawn()) guide[pair.learned] = places_[pair.unknown];
        }
        const Panel panel(learned, lay_out(learned, y_axis_, guide), frame(index + 1), label_);
        draw_caption(index + 1, escaped(learned_name(learned, match.index), 32),
                     fmt::format("{}similarity {:.2f} · p {}",
                                 learned.classes.empty() ? "" : escaped(class_list(learned), 20) + " · ",
                                 match.similarity, percent(match.probability)));
        elements_ += compared_relations(panel, side, other);
        for (std::uint32_t part = 0; part < learned.part_count(); ++part) {
            const PartPair* pair = side.pairs[part];
            (pair != nullptr ? groups_[pair->unknown] : elements_) += panel.part(part, look_of(pair, other));
        }
    }

    void draw_key(const Point& centre) {
        const std::string paired = pastel(0.6);
        elements_ += fmt::format(
            R"svg(<g transform="translate({0:.0f} {1:.0f})" font-size="11" fill="#667" text-anchor="start">)svg"
            R"(<circle r="5" fill="{2}" {3}/><text x="10" y="4">confirmed pair</text>)"
            R"(<circle cx="105" r="5" fill="{2}" {4}/><text x="115" y="4">likely pair</text>)"
            R"(<circle cx="188" r="5" fill="#fff" {5}/><text x="198" y="4">unmapped part</text>)"
            R"(<path d="M290 0h18" stroke="{6}" stroke-width="2" stroke-dasharray="4 2.5"/>)"
            R"(<text x="313" y="4">relation without counterpart</text></g>)",
            centre.x - 225, centre.y, paired, confirmed_outline, likely_outline, unmapped_outline,
            lost_colour);
    }

    const Pattern& unknown_;
    std::span<const Match> matches_;
    YAxis y_axis_;
    std::size_t columns_;
    std::vector<Point> places_;
    double cell_height_;
    std::optional<std::string> label_;
    Panel panel_;
    std::vector<std::string> colours_, marks_;
    std::vector<std::string> groups_;  // each unknown part with all its counterparts
    std::string elements_;
};

}  // namespace

std::string matches_svg(const Pattern& unknown, std::span<const Match> matches, YAxis y_axis) {
    return MatchPicture(unknown, matches, y_axis).svg();
}

std::string match_svg(const Pattern& unknown, const Match& match, YAxis y_axis) {
    return matches_svg(unknown, {&match, 1}, y_axis);
}

}  // namespace claret
