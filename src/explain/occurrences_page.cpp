#include <fmt/format.h>

#include "explain/markup.hpp"
#include "explain/page.hpp"
#include "explain/scene.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

constexpr std::size_t most_tiles = 48, most_tallied_labels = 40;

std::string label_tally(const std::map<std::string, LabelUse>& uses) {
    if (uses.size() > most_tallied_labels) return {};
    std::string tally;
    for (const auto& [label, use] : uses)
        tally += fmt::format(R"(<span>{} × <b style="color:{}">{}</b></span>)", use.occurrences, use.dark(),
                             escaped(label));
    return R"(<p class="classes">)" + tally + "</p>";
}

/// Each occurrence by itself, because in the picture they may lie on one another.
std::string occurrence_tiles(const Pattern& scene, std::span<const Occurrence> occurrences,
                             const std::map<std::string, LabelUse>& uses, YAxis y_axis) {
    const Thumbnail thumbnail(scene, y_axis, 168);
    std::string tiles;
    for (const Occurrence& each : occurrences.first(std::min(occurrences.size(), most_tiles))) {
        const std::string colour = uses.at(occurrence_label(each)).dark();
        tiles += fmt::format(
            "<figure>{}<b style=\"color:{}\">{}</b><br/><small>score {:.2f}, {} of {}</small></figure>\n",
            thumbnail.svg(highlight_of(scene, each), colour), colour,
            escaped(learned_name(*each.pattern, each.index), 60), each.score, each.mapping.size(),
            counted(each.pattern->part_count(), "part"));
    }
    if (occurrences.size() > most_tiles)
        tiles += fmt::format("<p>and {} more, which <code>claret find</code> lists</p>",
                             occurrences.size() - most_tiles);
    return tiles.empty() ? "" : R"(<div class="columns">)" + tiles + "</div>";
}

Card scene_card(const Pattern& scene, const Findings& findings, YAxis y_axis) {
    const std::map<std::string, LabelUse> uses = label_uses(findings.occurrences);
    std::string body = findings.truncated
                           ? R"(<p class="notice">A limit cut the search short, so there may be more.</p>)"
                           : "";
    body += label_tally(uses) + occurrences_svg(scene, findings.occurrences, y_axis) +
            occurrence_tiles(scene, findings.occurrences, uses, y_axis);
    return {.verdict = fmt::format("→ <b>{}</b>", counted(findings.occurrences.size(), "occurrence")),
            .body = body};
}

}  // namespace

Page occurrences_page(const Finder& finder, const PatternSource& scenes, const FindOptions& finding,
                      const ExplainOptions& options) {
    FindOptions unwatched = finding;
    unwatched.progress = {};  // it must not be called from several threads
    const auto make_cards = [&](std::span<const Pattern> patterns) {
        std::vector<Card> cards(patterns.size());
        parallel_each(cards.size(), [&](std::size_t i) {
            cards[i] = scene_card(patterns[i], finder.find(patterns[i], unwatched), options.y_axis);
        });
        return cards;
    };
    return page_of_cards(
        "Claret: occurrences",
        "Each scene is drawn with the learned patterns that were found in it. Where occurrences overlap, "
        "the picture has the first; beneath it each stands by itself.",
        scenes, options, make_cards);
}

}  // namespace claret
