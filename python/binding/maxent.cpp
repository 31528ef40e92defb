#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "call.hpp"
#include "claret/maxent.hpp"

namespace claret::python {

void bind_maxent(nb::module_& module) {
    using namespace maxent;
    nb::class_<Column>(module, "FeatureColumn")
        .def(nb::init<std::string, std::vector<std::uint32_t>, std::vector<double>>());
    nb::class_<Events>(module, "Events")
        .def(nb::init<std::vector<std::uint64_t>, std::vector<Column>>())
        .def_static(
            "read", [](const std::filesystem::path& path) { return read_events(path, warn); }, WithoutGil())
        .def_prop_ro("size", [](const Events& events) { return events.frequencies.size(); });
    nb::class_<Candidates>(module, "Candidates")
        .def(nb::init<std::vector<Column>>())
        .def_static(
            "read",
            [](const std::filesystem::path& path, std::size_t events) {
                return read_candidates(path, events, warn);
            },
            WithoutGil());
    nb::class_<Options>(module, "MaxentOptions")
        .def(nb::init<>())
        .def("set_method",
             [](Options& options, std::string_view word) { options.method = method_named(word); })
        .def("set_sampling",
             [](Options& options, std::string_view word) { options.sampling = sampling_named(word); })
        .def("set_values",
             [](Options& options, std::string_view word) { options.values = values_named(word); })
        .def_rw("add", &Options::add)
        .def_rw("kl_min", &Options::kl_min, nb::arg("value").none())
        .def_rw("kl_max_it", &Options::kl_max_it, nb::arg("value").none())
        .def_rw("newton_min", &Options::newton_min)
        .def_rw("newton_max_it", &Options::newton_max_it)
        .def_rw("gradient_min", &Options::gradient_min)
        .def_rw("sample_size", &Options::sample_size)
        .def_rw("seed", &Options::seed);
    module.def("fit_maxent", [](const Events& events, const Options& options, const Candidates& candidates,
                                const std::vector<double>& initial, int threads) {
        const Result result = without_gil(threads, [&] {
            return fit(events, options, candidates, initial, {.warn = warn, .progress = interruptible()});
        });
        return nb::make_tuple(json_report(result), result.converged);
    });
}

}  // namespace claret::python
