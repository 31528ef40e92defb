#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "claret/model.hpp"
#include "claret/write.hpp"
#include "graphs.hpp"

namespace claret::python {
namespace {

// A pickle holds the fields themselves, because node-link JSON cannot say that directions are mixed.
using PickledCells = std::vector<std::pair<std::string, std::vector<std::pair<std::uint32_t, Value>>>>;
using PickledRelations = std::vector<std::tuple<std::uint32_t, std::uint32_t, bool>>;
using PickledPattern = std::tuple<std::string, std::vector<std::string>, std::vector<std::string>,
                                  PickledRelations, PickledCells, PickledCells>;

PickledCells pickled_cells(const std::vector<Attribute>& attributes) {
    PickledCells columns;
    for (const Attribute& attribute : attributes) {
        auto& cells = columns.emplace_back(attribute.name, 0).second;
        for (const auto& [owner, value] : attribute.cells) cells.emplace_back(owner, value);
    }
    return columns;
}

PickledPattern pickle_pattern(const Pattern& pattern) {
    PickledRelations relations;
    for (const auto [source, target, directed] : pattern.relations())
        relations.emplace_back(source, target, directed);
    return {pattern.name,
            pattern.classes,
            pattern.ids(),
            std::move(relations),
            pickled_cells(pattern.part_attributes()),
            pickled_cells(pattern.relation_attributes())};
}

void unpickle_pattern(Pattern& uninitialised, const PickledPattern& state) {
    const auto& [name, classes, ids, relations, part_columns, relation_columns] = state;
    PatternBuilder builder;
    for (const std::string& id : ids) builder.add_part(id);
    for (const auto& [source, target, directed] : relations) builder.add_relation(source, target, directed);
    for (const auto& [attribute, cells] : part_columns) {
        for (const auto& [part, value] : cells) builder.set_part_attribute(part, attribute, value);
    }
    for (const auto& [attribute, cells] : relation_columns) {
        for (const auto& [relation, value] : cells)
            builder.set_relation_attribute(relation, attribute, value);
    }
    Pattern& pattern = *new (&uninitialised) Pattern(std::move(builder).build());
    pattern.name = name;
    pattern.classes = classes;
}

std::vector<Pattern> read_all(const Graphs& graphs, const Model* model) {
    return without_gil(0, [&] {
        return all_patterns(graphs.source(model == nullptr ? AttributeKinds{} : model->attribute_kinds()));
    });
}

}  // namespace

void bind_patterns(nb::module_& module) {
    nb::class_<Pattern>(module, "Pattern", "A graph as Claret holds it. It never changes.")
        .def_ro("name", &Pattern::name)
        .def_ro("classes", &Pattern::classes)
        .def_prop_ro("part_count", &Pattern::part_count)
        .def_prop_ro("relation_count", [](const Pattern& pattern) { return pattern.relations().size(); })
        .def("_id_texts",
             [](const Pattern& pattern, const std::vector<std::uint32_t>& parts) {
                 nb::list texts;
                 for (const std::uint32_t part : parts) texts.append(pattern.ids().at(part));
                 return texts;
             })
        .def("node_link",
             [](const Pattern& pattern) {
                 return nb::module_::import_("json").attr("loads")(node_link_json(pattern));
             })
        .def("__repr__",
             [](const Pattern& pattern) {
                 return nb::str("<Pattern {!r}: {} parts, {} relations>")
                     .format(pattern.name, pattern.part_count(), pattern.relations().size());
             })
        .def("__getstate__", pickle_pattern)
        .def("__setstate__", unpickle_pattern);

    nb::class_<Graphs>(module, "Graphs")
        .def(nb::init<nb::object, std::string, decltype(Graphs::classes), nb::dict>(), nb::arg("items"),
             nb::arg("class_attribute"), nb::arg("classes").none(), nb::arg("foreign_ids"))
        .def_ro("foreign_ids", &Graphs::foreign_ids);

    module.def("read_patterns", read_all, nb::arg("graphs"), nb::arg("model").none());
    module.def("write_patterns", [](const Graphs& graphs, const std::filesystem::path& path) {
        return without_gil(
            0, [&] { return write_patterns(graphs.source({}, path), path, {warn, interruptible()}); });
    });
}

}  // namespace claret::python
