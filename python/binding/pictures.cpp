#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>

#include "claret/error.hpp"
#include "claret/explain.hpp"
#include "graphs.hpp"
#include "support/output.hpp"

namespace claret::python {
namespace {

void check_parts(const Pattern& learned, const Pattern& unknown, const auto& pair) {
    if (pair.learned >= learned.part_count() || pair.unknown >= unknown.part_count())
        throw UsageError("the mapping belongs to another pattern");
}

/// From a claret.Match.
Match drawn_match(const Pattern& unknown, nb::handle given) {
    Match match{.index = nb::cast<std::size_t>(given.attr("index")),
                .pattern = nb::cast<std::shared_ptr<const Pattern>>(given.attr("pattern")),
                .probability = nb::cast<double>(given.attr("probability")),
                .log_probability = nb::cast<double>(given.attr("log_probability")),
                .similarity = nb::cast<double>(given.attr("similarity")),
                .mapping = {}};
    for (const nb::handle pair : nb::object(given.attr("_positions"))) {
        match.mapping.push_back(
            {nb::cast<std::uint32_t>(pair[0]), nb::cast<std::uint32_t>(pair[1]), nb::cast<bool>(pair[2])});
        check_parts(*match.pattern, unknown, match.mapping.back());
    }
    return match;
}

/// From a claret.Occurrence.
Occurrence drawn_occurrence(const Pattern& scene, nb::handle given) {
    Occurrence occurrence{.index = nb::cast<std::size_t>(given.attr("index")),
                          .pattern = nb::cast<std::shared_ptr<const Pattern>>(given.attr("pattern")),
                          .score = nb::cast<double>(given.attr("score")),
                          .mapping = {}};
    for (const nb::handle pair : nb::object(given.attr("_positions"))) {
        occurrence.mapping.push_back({nb::cast<std::uint32_t>(pair[0]), nb::cast<std::uint32_t>(pair[1])});
        check_parts(*occurrence.pattern, scene, occurrence.mapping.back());
    }
    return occurrence;
}

nb::tuple explained(const Model& model, const Graphs& graphs, std::size_t top, std::size_t limit,
                    YAxis y_axis, int threads) {
    const Page page = without_gil(threads, [&] {
        return explanation_page(model, graphs.source_for(model),
                                {.top = top, .limit = limit, .y_axis = y_axis, .progress = interruptible()});
    });
    return nb::make_tuple(page.html, page.patterns, page.shown);
}

}  // namespace

void bind_pictures(nb::module_& module) {
    nb::enum_<YAxis>(module, "YAxis")
        .value("auto", YAxis::automatic)
        .value("up", YAxis::up)
        .value("down", YAxis::down);
    module.def("matches_svg", [](const Pattern& unknown, const nb::list& given, YAxis y_axis) {
        std::vector<Match> matches;
        for (const nb::handle match : given) matches.push_back(drawn_match(unknown, match));
        return without_gil(0, [&] { return matches_svg(unknown, matches, y_axis); });
    });
    module.def("occurrences_svg", [](const Pattern& scene, const nb::list& given, YAxis y_axis) {
        std::vector<Occurrence> occurrences;
        for (const nb::handle occurrence : given) occurrences.push_back(drawn_occurrence(scene, occurrence));
        return without_gil(0, [&] { return occurrences_svg(scene, occurrences, y_axis); });
    });
    module.def("explanation_page", explained);
    module.def("write_text",
               [](const std::filesystem::path& path, const std::string& text) { write_file(path, text); });
}

}  // namespace claret::python
