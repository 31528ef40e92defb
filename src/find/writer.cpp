#include "find/writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "support/text.hpp"

namespace claret::find {
namespace {

std::string pairs_text(const Occurrence& occurrence, const Pattern& scene) {
    std::string text;
    for (const auto [learned, unknown] : occurrence.mapping) {
        fmt::format_to(std::back_inserter(text), "{}{}={}", text.empty() ? "" : " ",
                       without_json_quotes(occurrence.pattern->ids()[learned]),
                       without_json_quotes(scene.ids()[unknown]));
    }
    return text;
}

std::string classes_text(const Occurrence& occurrence) {
    return fmt::to_string(fmt::join(occurrence.pattern->classes, "+"));
}

std::string json_line(const Pattern& scene, const Findings& findings) {
    fmt::memory_buffer line;
    const auto out = fmt::appender(line);
    fmt::format_to(out, R"({{"name":{},"occurrences":[)", json_string(scene.name));
    for (const Occurrence& occurrence : findings.occurrences) {
        const Pattern& learned = *occurrence.pattern;
        fmt::format_to(out, FMT_COMPILE(R"({}{{"pattern":{})"),
                       &occurrence == findings.occurrences.data() ? "" : ",", json_string(learned.name));
        if (!learned.classes.empty()) fmt::format_to(out, R"(,"class":{})", json_string(learned.classes[0]));
        if (learned.classes.size() > 1)
            fmt::format_to(out, R"(,"classes":{})", json_strings(learned.classes));
        fmt::format_to(out, FMT_COMPILE(R"(,"score":{},"mapping":[)"), occurrence.score);
        for (const FoundPart& pair : occurrence.mapping) {
            fmt::format_to(out, FMT_COMPILE(R"({}{{"learned":{},"unknown":{}}})"),
                           &pair == occurrence.mapping.data() ? "" : ",", learned.ids()[pair.learned],
                           scene.ids()[pair.unknown]);
        }
        fmt::format_to(out, "]}}");
    }
    fmt::format_to(out, "]{}}}\n", findings.truncated ? R"(,"truncated":true)" : "");
    return fmt::to_string(line);
}

std::string csv_lines(const Pattern& scene, const Findings& findings) {
    const std::string truncated = fmt::to_string(findings.truncated);
    if (findings.occurrences.empty()) return csv_row({scene.name, "", "", "", "", truncated});
    std::string text;
    for (const Occurrence& occurrence : findings.occurrences) {
        text += csv_row({scene.name, occurrence.pattern->name, classes_text(occurrence),
                         fmt::to_string(occurrence.score), pairs_text(occurrence, scene), truncated});
    }
    return text;
}

std::string table_lines(const Pattern& scene, const Findings& findings) {
    std::vector<std::vector<std::string>> rows;
    for (const Occurrence& occurrence : findings.occurrences) {
        const std::string &name = occurrence.pattern->name, classes = classes_text(occurrence);
        rows.push_back({"    " + name + (classes.empty() || classes == name ? "" : " (" + classes + ")"),
                        fmt::format("score {:.2f}", occurrence.score), pairs_text(occurrence, scene)});
    }
    return fmt::format("{}: {} occurrence{}{}\n{}", printable(scene.name), rows.size(),
                       rows.size() == 1 ? "" : "s", findings.truncated ? " (truncated)" : "",
                       aligned_table(rows));
}

}  // namespace

std::string findings_header(Format format) {
    return format == Format::csv ? csv_row({"name", "pattern", "class", "score", "mapping", "truncated"})
                                 : "";
}

std::string findings_text(const Pattern& scene, const Findings& findings, Format format) {
    if (format == Format::json) return json_line(scene, findings);
    return format == Format::csv ? csv_lines(scene, findings) : table_lines(scene, findings);
}

}  // namespace claret::find
