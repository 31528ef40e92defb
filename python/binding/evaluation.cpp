#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "claret/evaluate.hpp"
#include "claret/explain.hpp"
#include "graphs.hpp"
#include "report/summaries.hpp"
#include "support/output.hpp"

namespace claret::python {
namespace {

using ReportFile = std::optional<std::filesystem::path>;

/// Gives the graphs to `run`, writes the page of its Evaluation if one is wanted, and returns the figures.
template <class Run>
std::string evaluation_json(const Graphs& graphs, AttributeKinds kinds, const ReportFile& report,
                            YAxis y_axis, int threads, const Run& run) {
    const PatternSource source = with_names(graphs.source(std::move(kinds), report.value_or("")));
    return without_gil(threads, [&] {
        std::optional<AtomicFile> page;
        if (report) page.emplace(*report);
        const Evaluation evaluation = run(source);
        if (page) {
            page->write(evaluation_html(evaluation, y_axis));
            page->commit();
        }
        return evaluation_text(evaluation, Format::json);
    });
}

std::string tested(const Model& model, const Graphs& graphs, const ReportFile& report, YAxis y_axis,
                   int threads) {
    return evaluation_json(
        graphs, model.attribute_kinds(), report, y_axis, threads,
        [&](const PatternSource& source) { return evaluate(model, source, interruptible()); });
}

std::string cross_validated(const Graphs& graphs, std::size_t folds, LearnOptions options,
                            const ReportFile& report, YAxis y_axis, int threads) {
    options.progress = interruptible();
    return evaluation_json(graphs, {}, report, y_axis, threads, [&](const PatternSource& source) {
        return cross_validate(all_patterns(source), folds, options);
    });
}

}  // namespace

void bind_evaluation(nb::module_& module) {
    module.def("evaluate", tested, nb::arg("model"), nb::arg("graphs"), nb::arg("report").none(),
               nb::arg("y_axis"), nb::arg("threads"));
    module.def("cross_validate", cross_validated, nb::arg("graphs"), nb::arg("folds"), nb::arg("options"),
               nb::arg("report").none(), nb::arg("y_axis"), nb::arg("threads"));
}

}  // namespace claret::python
