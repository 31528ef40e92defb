#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explain/markup.hpp"
#include "explain/page.hpp"
#include "report/summaries.hpp"

namespace claret {
namespace {

constexpr std::size_t most_roomy_classes = 36, most_matrix_classes = 120, most_confusions = 12;

std::string headline_figures(const Evaluation& evaluation) {
    return fmt::format(
        R"(<section class="figures"><div><b>{:.1f}%</b> accuracy</div><div><b>{}</b> patterns</div>)"
        "<div><b>{:.3f}</b> log loss</div><div><b>{:.3f}</b> calibration error</div></section>\n",
        100 * evaluation.accuracy, evaluation.patterns, evaluation.log_loss, evaluation.calibration_error);
}

std::string matrix_cell(const Evaluation& evaluation, const std::string& truth, const std::string& given) {
    const auto found = evaluation.confusion.find({truth, given});
    if (found == evaluation.confusion.end()) return "<td></td>";
    // The root keeps a rare mistake visible.
    const double depth =
        std::sqrt(static_cast<double>(found->second) / evaluation.classes.at(truth).patterns);
    return fmt::format(R"html(<td style="background:rgba({},{:.2f})" title="{} as {}">{}</td>)html",
                       truth == given ? "60,170,100" : "235,70,70", 0.1 + 0.7 * depth, escaped(truth, 40),
                       escaped(given, 40), found->second);
}

std::string confusion_matrix(const Evaluation& evaluation) {
    if (evaluation.classes.size() > most_matrix_classes)
        return fmt::format(R"(<p class="notice">A matrix is drawn for up to {} classes.</p>)",
                           most_matrix_classes);
    const std::vector<std::string> classes = in_natural_order(evaluation.classes);
    const bool large = classes.size() > most_roomy_classes;
    const bool upright =
        large || std::ranges::any_of(classes, [](const std::string& name) { return name.size() > 3; });
    std::string head, rows, foot;
    for (const std::string& name : classes) {
        const ClassFigures& figures = evaluation.classes.at(name);
        head += fmt::format("<th><span{}>{}</span></th>", upright ? R"( class="upright")" : "",
                            escaped(name, 24));
        foot += fmt::format(R"(<td class="share">{}</td>)",
                            figures.predicted > 0 ? percent(figures.precision()) : "");
        if (figures.patterns == 0) continue;
        rows += fmt::format("<tr><th>{}</th>", escaped(name, 24));
        for (const std::string& given : classes) rows += matrix_cell(evaluation, name, given);
        rows += fmt::format("<td class=\"share\">{}</td></tr>\n", percent(figures.recall()));
    }
    if (!large) rows += R"(<tr><th class="quiet">precision</th>)" + foot + "</tr>";
    return fmt::format(
        R"(<table class="matrix{}"><thead><tr><th></th>{}<th class="quiet">recall</th></tr></thead>)"
        "<tbody>\n{}</tbody></table>",
        large ? " large" : "", head, rows);
}

std::string commonest_confusions(const Evaluation& evaluation) {
    std::vector<std::pair<std::pair<std::string, std::string>, std::size_t>> confusions;
    for (const auto& entry : evaluation.confusion) {
        if (entry.first.first != entry.first.second) confusions.emplace_back(entry);
    }
    if (confusions.empty()) return {};
    std::ranges::stable_sort(confusions, std::greater(), [](const auto& entry) { return entry.second; });
    confusions.resize(std::min(confusions.size(), most_confusions));
    std::string rows;
    for (const auto& [classes, count] : confusions) {
        rows += fmt::format(R"(<tr><td class="number">{} ×</td><td><b>{}</b> taken for <b>{}</b></td></tr>)",
                            count, escaped(classes.first), escaped(classes.second));
    }
    return "<div><h3>Commonest confusions</h3><table>" + rows + "</table></div>";
}

}  // namespace

std::string evaluation_html(const Evaluation& evaluation, YAxis y_axis) {
    std::string body = headline_figures(evaluation);
    body += fmt::format(
        R"(<section><h2>Confusion matrix <small>rows are true classes, columns the given ones</small>)"
        R"(</h2><div class="columns"><div style="flex:none">{}</div>{}</div></section>)"
        "\n<h2>{}</h2><div class=\"mistakes\">\n",
        confusion_matrix(evaluation), commonest_confusions(evaluation),
        evaluation.worst_mistakes.empty() ? "No mistakes" : "Worst mistakes, each beside its best match");
    std::size_t number = 0;
    for (const Mistake& mistake : evaluation.worst_mistakes) {
        if (body.size() >= full_page_bytes) break;
        const Pattern& pattern = mistake.pattern;
        body += card_section(escaped(pattern.name.empty() ? pattern.origin : pattern.name), ++number,
                             answer_card(pattern, mistake.answer, mistake.model_classes, y_axis));
    }
    return html_document("Claret: evaluation", body + "</div>");
}

}  // namespace claret
