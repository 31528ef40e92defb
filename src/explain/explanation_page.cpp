#include <fmt/format.h>

#include "claret/error.hpp"
#include "explain/chain_locator.hpp"
#include "explain/markup.hpp"
#include "explain/page.hpp"
#include "explain/thumbnail.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// A pattern in which a table of reasons shows and counts each partition's chains.
class Witness {
public:
    Witness(const Model& model, const Pattern& pattern, std::string heading, std::uint32_t Reason::* count,
            YAxis y_axis)
        : heading_(std::move(heading)), count_(count), thumbnail_(pattern, y_axis, 68) {
        if (thumbnail_.is_drawn()) locator_.emplace(model.parts(), pattern);
    }

    const std::string& heading() const { return heading_; }

    std::string cell(const Reason& reason) const {
        Highlight highlight;
        for (const Path& path : locator_ ? locator_->paths_in(reason.partition) : std::vector<Path>()) {
            highlight.parts.insert(path.back());
            for (std::size_t i = 1; i < path.size(); ++i) highlight.add_link(path[i - 1], path[i]);
        }
        return fmt::format(R"(<td class="where">{}{} ×</td>)", thumbnail_.svg(highlight, "currentColor"),
                           reason.*count_);
    }

private:
    std::string heading_;
    std::uint32_t Reason::* count_;
    Thumbnail thumbnail_;
    std::optional<ChainLocator> locator_;
};

std::string reasons_column(const Reasons& side, std::span<const Witness> witnesses, std::string_view style,
                           std::string_view heading) {
    constexpr std::size_t most_bytes = 2'000;
    std::string rows;
    if (witnesses.size() > 1 && side.partitions > 0) {
        for (const Witness& witness : witnesses)
            rows += fmt::format(R"(<th class="quiet">{}</th>)", witness.heading());
        rows = "<tr>" + rows + "</tr>";
    }
    for (const Reason& reason : side.strongest) {
        rows += "<tr>";
        for (const Witness& witness : witnesses) rows += witness.cell(reason);
        rows += fmt::format("<td><b>{:+.3f}</b> <code>{}</code></td></tr>\n", reason.weight,
                            escaped(reason.words, most_bytes));
    }
    return fmt::format(
        R"(<div class="reasons {}"><h3>{} <small>{}, together {:+.2f}</small></h3><table>{}</table></div>)",
        style, heading, counted(side.partitions, "partition"), side.weight, rows);
}

std::string reasons_columns(const Model& model, const Pattern& unknown, const Explanation& explanation,
                            YAxis y_axis) {
    std::vector<Witness> witnesses{{model, unknown, "here", &Reason::chains, y_axis}};
    const auto add_witness = [&](const Pattern* learned, std::string_view role,
                                 std::uint32_t Reason::* count) {
        if (learned == nullptr) return std::string();
        witnesses.emplace_back(model, *learned, escaped(learned->name.empty() ? role : learned->name, 24),
                               count, y_axis);
        return witnesses.back().heading();
    };
    std::string winner = add_witness(explanation.best.get(), "the best", &Reason::best_chains);
    std::string rival = add_witness(explanation.rival.get(), "its rival", &Reason::rival_chains);
    if (explanation.answer.best_class) winner = escaped(model.classes()[*explanation.answer.best_class]);
    if (explanation.rival_class) rival = escaped(model.classes()[*explanation.rival_class]);
    return reasons_column(explanation.in_favour, witnesses, "for", "For " + winner) +
           reasons_column(explanation.against, witnesses, "against",
                          rival.empty() ? "Against" : "Against, and for " + rival);
}

void check_drawable(const ExplainOptions& options) {
    if (options.top > max_drawn_matches)
        throw UsageError(fmt::format("a picture has at most {} matches", max_drawn_matches));
}

}  // namespace

std::string explanation_svg(const Model& model, const Pattern& unknown, const ExplainOptions& options) {
    check_drawable(options);
    return matches_svg(unknown, explain(model, {&unknown, 1}, options).front().answer.matches,
                       options.y_axis);
}

Page explanation_page(const Model& model, const PatternSource& source, const ExplainOptions& options) {
    check_drawable(options);
    const auto make_cards = [&](std::span<const Pattern> patterns) {
        const std::vector<Explanation> explanations = explain(model, patterns, {.top = options.top});
        std::vector<Card> cards(patterns.size());
        parallel_each(cards.size(), [&](std::size_t i) {
            cards[i] = answer_card(patterns[i], explanations[i].answer, model.classes(), options.y_axis);
            cards[i].body +=
                fmt::format(R"(<div class="columns">{}</div>)",
                            reasons_columns(model, patterns[i], explanations[i], options.y_axis));
        });
        return cards;
    };
    const std::string introduction = fmt::format(
        "Each unknown pattern (on grey) stands beside its best matches among {}. {} Mapped parts share a "
        "colour; point at one to see its counterparts and attributes. Beneath are the kinds of chain that "
        "spoke most for and against the answer: where they lie, how many there are, and what they add to "
        "the log odds.",
        counted(model.size(), "learned pattern"),
        model.classes().empty() ? "Matches are in order of their probability p."
                                : "Matches are in order of their probability p times that of their class, so "
                                  "the first need not be the most similar.");
    return page_of_cards("Claret: matches", introduction, source, options, make_cards);
}

}  // namespace claret
