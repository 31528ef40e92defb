#include "explain/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "explain/markup.hpp"

namespace claret {
namespace {

constexpr std::string_view style_sheet = R"(
body { font: 14px/1.4 Helvetica, Arial, sans-serif; color: #1c1c24; background: #ececf0; margin: 0 auto;
       max-width: 1200px; padding: 8px 16px }
h1 { font-size: 24px; margin: 12px 0 4px } h2 { font-size: 18px; margin: 0 0 8px; font-weight: normal }
h3 { font-size: 13px; margin: 0 0 4px } p { margin: 4px 0 }
section { background: #fff; border-radius: 10px; padding: 14px 20px; margin: 14px 0; overflow-x: auto;
          overflow-wrap: anywhere }
svg { display: block; max-width: 100%; height: auto }
table { border-collapse: collapse } td, th { padding: 2px 8px 2px 0; vertical-align: top; text-align: left }
code { font: 12px/1.3 Menlo, Consolas, monospace }
nav { display: flex; flex-wrap: wrap; gap: 4px; margin: 10px 0; max-height: 170px; overflow-y: auto }
nav a { background: #fff; border-radius: 5px; padding: 2px 8px; color: inherit; text-decoration: none }
nav a.wrong { background: #fbdcdc }
small, .quiet { color: #667; font-size: 12px; font-weight: normal } h2 small { font-size: 14px }
.wrong b { color: #b81f1f }
.notice { background: #fff3cd; border-radius: 5px; padding: 4px 10px }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.columns { display: flex; flex-wrap: wrap; gap: 12px 24px; margin-top: 8px; padding-top: 10px;
           border-top: 1px solid #e2e2e8 }
.classes { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 28px; margin: 0 0 8px }
.bar { display: inline-block; width: 90px; height: 10px; background: #e2e2e8 }
.bar i { display: block; height: 100%; background: #8c1d40 }
figure { margin: 0; width: 168px; text-align: center }
.reasons { flex: 1 1 420px } .for { color: #17803d } .against { color: #c2571a }
.reasons td { vertical-align: middle } .reasons code { color: #1c1c24 }
.reasons th, .where { width: 68px; min-width: 68px; text-align: center; font-size: 11px; line-height: 1.1 }
.mistakes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(480px, 100%), 1fr)); gap: 14px }
.mistakes section { margin: 0 }
.figures { display: flex; flex-wrap: wrap; gap: 8px 48px } .figures b { display: block; font-size: 26px }
.matrix { font-size: 12px; white-space: nowrap } .matrix th { padding: 2px 6px; text-align: right }
.matrix td { border: 1px solid #e2e2e8; text-align: center; min-width: 22px; padding: 3px }
.matrix thead th { text-align: center; vertical-align: bottom; padding: 4px 0 }
.matrix .upright { writing-mode: vertical-rl; rotate: 180deg } .matrix .share { border: 0; color: #667 }
.matrix.large { font-size: 8px; line-height: 1 } .matrix.large :is(td, th) { min-width: 9px; padding: 0 }
)";

std::string probability_bars(const Answer& answer, std::span<const std::string> classes) {
    constexpr std::size_t least_shown = 3, most_shown = 8;
    std::vector<std::size_t> order(classes.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return answer.probabilities[i]; });
    std::string bars;
    for (std::size_t rank = 0; rank < std::min(order.size(), most_shown); ++rank) {
        const double probability = answer.probabilities[order[rank]];
        if (probability == 0 || (rank >= least_shown && probability < 0.01)) break;
        bars += fmt::format(
            R"(<span><bdi>{}</bdi> <span class="bar"><i style="width:{:.1f}%"></i></span> {}</span>)",
            escaped(classes[order[rank]]), 100 * probability, percent(probability));
    }
    return fmt::format(
        R"(<p class="classes">{}<span class="quiet" title="The share of learned patterns that )"
        R"(are less typical">fit {:.2f}</span></p>)",
        bars, answer.fit);
}

}  // namespace

std::string html_document(std::string_view title, std::string_view body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/>
<meta name="viewport" content="width=device-width"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
{2}</body></html>
)",
                       title, style_sheet, body);
}

std::string card_section(std::string_view name, std::size_t number, const Card& card) {
    return fmt::format("<section id=\"p{}\"><h2{}><bdi>{}</bdi> {}</h2>\n{}</section>\n", number,
                       card.wrong ? R"( class="wrong")" : "", name, card.verdict, card.body);
}

Page page_of_cards(std::string_view title, std::string_view introduction, const PatternSource& source,
                   const ExplainOptions& options,
                   const std::function<std::vector<Card>(std::span<const Pattern>)>& make_cards) {
    constexpr std::size_t cards_at_once = 32;
    Page page;
    std::string contents, sections;
    const auto room = [&] { return sections.size() < full_page_bytes ? options.limit - page.shown : 0; };
    source([&](std::span<Pattern> batch) {
        page.patterns += batch.size();
        while (!batch.empty() && room() > 0) {
            const auto patterns = batch.first(std::min({batch.size(), room(), cards_at_once}));
            const std::vector<Card> cards = make_cards(patterns);
            for (std::size_t i = 0; i < cards.size() && room() > 0; ++i) {
                // From 0, as the answers to a list of patterns are indexed.
                const std::string name = patterns[i].name.empty() ? fmt::format("pattern {}", page.shown)
                                                                  : escaped(patterns[i].name);
                sections += card_section(name, ++page.shown, cards[i]);
                contents += fmt::format("<a href=\"#p{}\"{}><bdi>{}</bdi> {}</a>\n", page.shown,
                                        cards[i].wrong ? R"( class="wrong")" : "", name, cards[i].verdict);
            }
            batch = batch.subspan(patterns.size());
            if (options.progress) options.progress("patterns drawn:", page.shown, 0);
        }
    });
    std::string body = fmt::format("<p>{}</p>\n", introduction);
    if (page.patterns == 0) body += R"(<p class="notice">There are no patterns to show.</p>)";
    if (page.shown < page.patterns) {
        body += fmt::format(R"(<p class="notice">This page shows the first {} of {}.</p>)", page.shown,
                            counted(page.patterns, "pattern"));
    }
    if (page.shown > 1) body += "<nav>" + contents + "</nav>\n";
    page.html = html_document(title, body + sections);
    return page;
}

Card answer_card(const Pattern& unknown, const Answer& answer, std::span<const std::string> classes,
                 YAxis y_axis) {
    Card card;
    if (answer.best_class) {
        const std::string& best = classes[*answer.best_class];
        card.verdict =
            fmt::format("→ <b>{}</b> {}", escaped(best), percent(answer.probabilities[*answer.best_class]));
        card.wrong = !unknown.classes.empty() && std::ranges::count(unknown.classes, best) == 0;
        if (card.wrong)
            card.verdict += fmt::format(" <small>but its class is {}</small>", escaped(class_list(unknown)));
    } else if (!answer.matches.empty()) {
        const Match& best = answer.matches.front();
        card.verdict = fmt::format("→ <b>{}</b>", escaped(learned_name(*best.pattern, best.index)));
    }
    if (answer.truncated)
        card.body = R"(<p class="notice">A limit cut the work short, so this is an estimate.</p>)";
    if (!classes.empty()) card.body += probability_bars(answer, classes);
    card.body += matches_svg(unknown, answer.matches, y_axis);
    return card;
}

}  // namespace claret
