#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "call.hpp"
#include "claret/error.hpp"
#include "claret/net.hpp"

namespace claret::python {
namespace {

using Names = std::vector<std::string>;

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

void bind_net(nb::module_& module) {
    using namespace net;
    nb::class_<Table>(module, "Table")
        .def_static("of", net_table)
        .def_static("read", [](const std::filesystem::path& path) {
            Table table = without_gil(0, [&] { return read_table(path); });
            std::ranges::for_each(table.notes, warn);
            return table;
        });
    module.def("learn_network", [](const Table& table, const Names& order, const Names& categorical,
                                   const Names& ignore, const std::map<std::string, double>& precision,
                                   int threads) {
        return without_gil(
            threads, [&] { return learn(table, {order, categorical, ignore, precision, interruptible()}); });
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
                 const Score result =
                     without_gil(threads, [&] { return score(network, table, {columns, interruptible()}); });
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
