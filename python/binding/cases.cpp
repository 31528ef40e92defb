#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "call.hpp"
#include "claret/cases.hpp"

namespace claret::python {
namespace {

/// From (hypotheses, weight, [(confidence, relevance), ...]) for each case.
cases::Table case_table(std::vector<std::string> events, const nb::list& rows) {
    cases::Table table{std::move(events), {}};
    for (const nb::handle row : rows) {
        std::vector<cases::Cell> cells;
        for (const nb::handle cell : nb::object(row[2]))
            cells.push_back({nb::cast<double>(cell[0]), nb::cast<double>(cell[1])});
        table.cases.push_back({nb::cast<std::vector<std::string>>(row[0]), nb::cast<double>(row[1]), cells});
    }
    return table;
}

cases::Evidence case_evidence(const std::vector<std::string>& events,
                              const std::vector<double>& confidences) {
    cases::Evidence evidence;
    for (std::size_t i = 0; i < events.size(); ++i)
        evidence.observations.push_back({events[i], confidences.at(i)});
    return evidence;
}

}  // namespace

void bind_cases(nb::module_& module) {
    using namespace cases;
    nb::enum_<Boost>(module, "Boost")
        .value("none", Boost::none)
        .value("exact", Boost::exact)
        .value("blend", Boost::blend)
        .value("window", Boost::window);
    nb::class_<Table>(module, "CaseTable")
        .def_static("of", case_table)
        .def_static("read", read_table, WithoutGil());
    nb::class_<Evidence>(module, "Evidence")
        .def_static("of", case_evidence)
        .def_static("read", read_evidence, WithoutGil());
    module.def("diagnose",
               [](const Table& table, const Evidence& evidence, double cap, double boundary, Boost boost) {
                   const Diagnosis result = without_gil(
                       0, [&] { return diagnose(table, evidence, {cap, boundary, boost}, interruptible()); });
                   return nb::make_tuple(result.probabilities, result.weights, result.accepted);
               });
}

}  // namespace claret::python
