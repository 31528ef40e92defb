#include <nanobind/stl/string.h>

#include "call.hpp"
#include "claret/error.hpp"
#include "claret/explain.hpp"

namespace claret::python {
namespace {

/// From a claret.Match.
Match drawn_match(const Pattern& unknown, nb::handle given) {
    Match match{.index = nb::cast<std::size_t>(given.attr("index")),
                .pattern = std::make_shared<const Pattern>(nb::cast<Pattern>(given.attr("pattern"))),
                .probability = nb::cast<double>(given.attr("probability")),
                .log_probability = nb::cast<double>(given.attr("log_probability")),
                .similarity = nb::cast<double>(given.attr("similarity")),
                .mapping = {}};
    for (const nb::handle pair : nb::object(given.attr("_positions"))) {
        match.mapping.push_back(
            {nb::cast<std::uint32_t>(pair[0]), nb::cast<std::uint32_t>(pair[1]), nb::cast<bool>(pair[2])});
        if (match.mapping.back().learned >= match.pattern->part_count() ||
            match.mapping.back().unknown >= unknown.part_count())
            throw UsageError("the match belongs to another pattern");
    }
    return match;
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
}

}  // namespace claret::python
