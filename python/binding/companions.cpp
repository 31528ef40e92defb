#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "call.hpp"
#include "claret/cases.hpp"
#include "claret/error.hpp"
#include "claret/maxent.hpp"
#include "claret/net.hpp"

namespace claret::python {
namespace {

using Names = std::vector<std::string>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// From (hypotheses, weight, [(confidence, relevance), ...]) for each case.
cases::Table case_table(Names events, const nb::list& rows) {
    cases::Table table{std::move(events), {}};
    for (const nb::handle row : rows) {
        std::vector<cases::Cell> cells;
        for (const nb::handle cell : nb::object(row[2]))
            cells.push_back({nb::cast<double>(cell[0]), nb::cast<double>(cell[1])});
        table.cases.push_back({nb::cast<Names>(row[0]), nb::cast<double>(row[1]), cells});
    }
    return table;
}

cases::Evidence case_evidence(const Names& events, const std::vector<double>& confidences) {
    cases::Evidence evidence;
    for (std::size_t i = 0; i < events.size(); ++i)
        evidence.observations.push_back({events[i], confidences.at(i)});
    return evidence;
}

/// From (name, cells) for each column, where the cells are a list of floats or a list of strings.
net::Table net_table(const nb::list& columns) {
    net::Table table{.columns = {}, .source = "data frame", .format = {.decimal_mark = '.'}};
    for (const nb::handle column : columns) {
        const auto name = nb::cast<std::string>(column[0]);
        const nb::list cells = column[1];
        try {
            table.columns.push_back({name, !cells.empty() && nb::isinstance<float>(cells[0])
                                               ? net::Cells(nb::cast<std::vector<double>>(cells))
                                               : net::Cells(nb::cast<Names>(cells))});
        } catch (const InputError& error) {
            throw InputError(table.source + ": column \"" + name + "\": " + error.what());
        }
    }
    return table;
}

nb::dict sampled_columns(const net::Network& network, std::size_t rows, std::uint64_t seed) {
    const net::Table table = without_gil(0, [&] { return net::sample(network, {rows, seed}); });
    nb::dict columns;
    for (const auto& [name, cells] : table.columns) {
        nb::list texts;
        for (std::size_t row = 0; row < cells.size(); ++row) texts.append(cells[row]);
        columns[nb::cast(name)] = texts;
    }
    return columns;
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
                   const Diagnosis result = without_gil(0, [&] {
                       return diagnose(table, evidence, {cap, boundary, boost}, interruptible());
                   });
                   return nb::make_tuple(result.probabilities, result.weights, result.accepted);
               });
}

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

void bind_net(nb::module_& module) {
    using namespace net;
    nb::class_<Table>(module, "Table")
        .def_static("of", net_table)
        .def_static("read", [](const std::filesystem::path& path) {
            Table table = without_gil(0, [&] { return read_table(path); });
            std::ranges::for_each(table.notes, warn);
            return table;
        });
    module.def("learn_network",
               [](const Table& table, const Names& order, const Names& categorical, const Names& ignore,
                  const std::map<std::string, double>& precision, int threads) {
                   return without_gil(threads, [&] {
                       return learn(table, {order, categorical, ignore, precision, interruptible()});
                   });
               });
    nb::class_<Network>(module, "Network")
        .def_static("read", read_network, WithoutGil())
        .def("save", write_network, WithoutGil())
        .def("__getstate__", to_json)
        .def("__setstate__",
             [](Network& network, std::string_view json) { new (&network) Network(parse_network(json)); })
        .def_prop_ro("model_nats", &Network::model_nats)
        .def_prop_ro("data_nats", &Network::data_nats)
        .def("summary", summary)
        .def("text", to_text)
        .def("dot", to_dot)
        .def("levels",
             [](const Network& network) {
                 nb::dict levels;
                 for (const Column& column : network.columns) levels[nb::cast(column.name)] = column.levels;
                 return levels;
             })
        .def("parents",
             [](const Network& network) {
                 nb::dict parents;
                 for (const Tree& tree : network.trees) {
                     Names names;
                     for (const std::size_t parent : tree.parents())
                         names.push_back(network.columns[parent].name);
                     parents[nb::cast(network.columns[tree.column].name)] = names;
                 }
                 return parents;
             })
        .def("score",
             [](const Network& network, const Table& table, const Names& columns, int threads) {
                 const Score result = without_gil(threads, [&] {
                     return score(network, table, {columns, interruptible()});
                 });
                 return nb::make_tuple(result.row_nats, result.unseen_cells);
             })
        .def("predict",
             [](const Network& network, const Table& table, std::string_view target, int threads) {
                 const Predictions result =
                     without_gil(threads, [&] { return predict(network, table, target, interruptible()); });
                 return nb::make_tuple(result.level, result.probability, result.mean, result.sd,
                                       result.unseen_cells);
             })
        .def("sample", sampled_columns);
}

}  // namespace claret::python
