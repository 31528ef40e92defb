#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <charconv>

#include "claret/error.hpp"
#include "claret/update.hpp"
#include "graphs.hpp"

namespace claret::python {
namespace {

/// The model's size, unless removals have left a "graph-N" at or beyond it. Such numbers only rise.
std::size_t next_graph_number(const Model& model) {
    constexpr std::string_view prefix = "graph-";
    for (std::size_t index = model.size(); index-- > 0;) {
        const std::string name = model.pattern(index).name;
        if (!name.starts_with(prefix)) continue;
        std::size_t number = 0;
        if (std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number).ec == std::errc{})
            return std::max(number + 1, model.size());
    }
    return model.size();
}

Model add_graphs(const Model& model, const Graphs& graphs, int threads) {
    const PatternSource named =
        with_names(graphs.source_for(model), [&] { return next_graph_number(model); });
    return without_gil(threads, [&] { return add(model, named, interruptible()); });
}

Model update_through(const std::filesystem::path& path, const nb::callable& change) {
    try {
        return without_gil(0, [&] {
            return update_file(path, [&](const Model& model) {
                const nb::gil_scoped_acquire held;
                return nb::cast<Model>(change(Model(model)));
            });
        });
    } catch (const InputError&) {
        // Ctrl-C ends the wait for another writer as a failed system call.
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        throw;
    }
}

}  // namespace

void bind_updates(nb::module_& module) {
    module.def("add", add_graphs);
    module.def("remove", [](const Model& model, const std::vector<std::string>& names, int threads) {
        return without_gil(threads, [&] { return remove(model, names, interruptible()); });
    });
    module.def("shards", [](const Model& model, std::size_t count, int threads) {
        return without_gil(threads, [&] { return shards(model, count, interruptible()); });
    });
    module.def("update_file", update_through);
}

}  // namespace claret::python
