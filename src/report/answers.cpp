#include "report/answers.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace claret {
namespace {

/// The classes that are at least so probable, the most probable first.
std::vector<std::size_t> ranked_classes(const Answer& answer, double least) {
    std::vector<std::size_t> ranked;
    least = std::min(least, std::ranges::max(answer.probabilities));
    for (std::size_t index = 0; index < answer.probabilities.size(); ++index) {
        if (answer.probabilities[index] >= least) ranked.push_back(index);
    }
    std::ranges::sort(ranked, {},
                      [&](std::size_t index) { return std::pair(-answer.probabilities[index], index); });
    return ranked;
}

/// Such as `left=a top~b`, where = is a confirmed pair.
std::string mapping_text(const Match& match, const Pattern& unknown) {
    std::string text;
    for (const PartPair& pair : match.mapping) {
        fmt::format_to(std::back_inserter(text), "{}{}{}{}", text.empty() ? "" : " ",
                       without_json_quotes(match.pattern->ids()[pair.learned]), pair.confirmed ? '=' : '~',
                       without_json_quotes(unknown.ids()[pair.unknown]));
    }
    return text;
}

std::string class_list(const std::vector<std::string>& classes) {
    return fmt::to_string(fmt::join(classes, "+"));
}

}  // namespace

AnswerWriter::AnswerWriter(const Model& model, Format format, bool with_classes, bool with_matches)
    : classes_(model.classes()),
      several_classes_(model.has_several_classes_per_pattern()),
      format_(format),
      with_classes_(with_classes),
      with_matches_(with_matches) {
    for (const std::string& name : classes_) json_classes_.push_back(json_string(name));
}

std::string AnswerWriter::header() const {
    if (format_ != Format::csv) return {};
    std::vector<std::string> cells{"name"};
    if (with_classes_) cells.insert(cells.end(), {"class", "probability", "fit"});
    if (with_classes_ && several_classes_) cells.emplace_back("classes");
    if (with_matches_) cells.insert(cells.end(), {"rank", "match"});
    if (with_matches_ && with_classes_) cells.emplace_back("match_class");
    if (with_matches_) cells.insert(cells.end(), {"match_probability", "similarity", "mapping"});
    cells.emplace_back("truncated");
    return csv_row(cells);
}

std::string AnswerWriter::text(const Pattern& unknown, const Answer& answer) const {
    if (format_ == Format::json) return as_json(unknown, answer);
    return format_ == Format::csv ? as_csv(unknown, answer) : as_table(unknown, answer);
}

std::vector<std::string> AnswerWriter::likely_classes(const Answer& answer) const {
    std::vector<std::string> names;
    for (const std::size_t index : ranked_classes(answer, 0.5)) {
        if (answer.best_class && answer.probabilities[index] > 0.5) names.push_back(classes_[index]);
    }
    return names;
}

std::string AnswerWriter::as_json(const Pattern& unknown, const Answer& answer) const {
    fmt::memory_buffer line;
    const auto out = fmt::appender(line);
    const auto drop_last_comma = [&] { line.resize(line.size() - (line[line.size() - 1] == ',' ? 1 : 0)); };
    fmt::format_to(out, FMT_COMPILE(R"({{"name":{})"), json_string(unknown.name));
    if (with_classes_) {
        fmt::format_to(out, FMT_COMPILE(R"(,"class":{})"),
                       answer.best_class ? json_classes_[*answer.best_class] : "null");
        if (several_classes_) fmt::format_to(out, R"(,"classes":{})", json_strings(likely_classes(answer)));
        fmt::format_to(out, R"(,"probabilities":{{)");
        // Together, the classes that are left out stay below 1e-6.
        for (const std::size_t index : ranked_classes(answer, 1e-6 / static_cast<double>(classes_.size()))) {
            fmt::format_to(out, FMT_COMPILE("{}:{},"), json_classes_[index], answer.probabilities[index]);
        }
        drop_last_comma();
        fmt::format_to(out, FMT_COMPILE(R"(}},"fit":{})"), answer.fit);
    }
    fmt::format_to(out, R"(,"matches":[)");
    for (const Match& match : answer.matches) {
        const Pattern& learned = *match.pattern;
        fmt::format_to(out, FMT_COMPILE(R"({{"pattern":{})"), json_string(learned.name));
        if (with_classes_) {
            const std::string& predicted = classes_[answer.best_class.value_or(0)];
            const bool supports = std::ranges::contains(learned.classes, predicted);
            fmt::format_to(out, FMT_COMPILE(R"(,"class":{})"),
                           json_string(supports || learned.classes.empty() ? predicted : learned.classes[0]));
            if (several_classes_) fmt::format_to(out, R"(,"classes":{})", json_strings(learned.classes));
        }
        fmt::format_to(out, FMT_COMPILE(R"(,"probability":{},"similarity":{},"mapping":[)"),
                       match.probability, match.similarity);
        for (const PartPair& pair : match.mapping) {
            fmt::format_to(out, FMT_COMPILE(R"({{"learned":{},"unknown":{},"confirmed":{}}},)"),
                           learned.ids()[pair.learned], unknown.ids()[pair.unknown], pair.confirmed);
        }
        drop_last_comma();
        fmt::format_to(out, "]}},");
    }
    drop_last_comma();
    fmt::format_to(out, "]{}}}\n", answer.truncated ? R"(,"truncated":true)" : "");
    return fmt::to_string(line);
}

std::string AnswerWriter::as_csv(const Pattern& unknown, const Answer& answer) const {
    std::vector<std::string> start{unknown.name};
    if (with_classes_) {
        start.insert(start.end(),
                     {answer.best_class ? classes_[*answer.best_class] : "",
                      fmt::to_string(std::ranges::max(answer.probabilities)), fmt::to_string(answer.fit)});
        if (several_classes_) start.push_back(class_list(likely_classes(answer)));
    }
    std::string text;
    for (std::size_t rank = 0; rank < std::max<std::size_t>(answer.matches.size(), 1); ++rank) {
        std::vector<std::string> cells = start;
        if (with_matches_) {
            const Match& match = answer.matches.at(rank);
            cells.insert(cells.end(), {std::to_string(rank + 1), match.pattern->name});
            if (with_classes_) cells.push_back(class_list(match.pattern->classes));
            cells.insert(cells.end(), {fmt::to_string(match.probability), fmt::to_string(match.similarity),
                                       mapping_text(match, unknown)});
        }
        cells.push_back(fmt::to_string(answer.truncated));
        text += csv_row(cells);
    }
    return text;
}

std::string AnswerWriter::as_table(const Pattern& unknown, const Answer& answer) const {
    std::string line = fmt::format("{:<16}", unknown.name);
    if (with_classes_) {
        constexpr std::size_t most_shown = 3;
        std::vector<std::size_t> ranked = ranked_classes(answer, 0.005);
        if (!several_classes_) ranked.resize(std::min(ranked.size(), most_shown));
        std::vector<std::string> shown;
        shown.reserve(ranked.size());
        for (const std::size_t index : ranked)
            shown.push_back(fmt::format("{} {:.2f}", classes_[index], answer.probabilities[index]));
        line += fmt::format("  {:<14}  fit {:.2f}  {}",
                            answer.best_class ? classes_[*answer.best_class] : "(rejected)", answer.fit,
                            fmt::join(shown, ", "));
    }
    std::string text = printable(line.substr(0, line.find_last_not_of(' ') + 1)) +
                       (answer.truncated ? "  (truncated)\n" : "\n");
    std::vector<std::vector<std::string>> rows;
    for (const Match& match : answer.matches) {
        const std::string classes =
            with_classes_ ? fmt::format(" ({})", class_list(match.pattern->classes)) : "";
        rows.push_back({fmt::format("    like {}{}", match.pattern->name, classes),
                        fmt::format("p {:.2f}", match.probability),
                        fmt::format("similarity {:.2f}", match.similarity), mapping_text(match, unknown)});
    }
    return text + aligned_table(rows);
}

}  // namespace claret
