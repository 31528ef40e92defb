#pragma once

#include <optional>
#include <string>
#include <vector>

#include "call.hpp"
#include "claret/model.hpp"

namespace claret::python {

/// The graphs of one call, as claret._graphs prepares them. They can be read once.
struct Graphs {
    /// Each is a Pattern, a node-link dict, a tuple that describes a networkx graph, or a list of paths.
    nb::object items;
    std::string class_attribute;
    /// For each pattern, the classes that replace its own.
    std::optional<std::vector<std::vector<std::string>>> classes;
    nb::dict foreign_ids;

    /// To be run without the GIL, which it takes only while it looks at Python's objects.
    /// A file that is `output` is refused.
    PatternSource source(AttributeKinds known_kinds = {}, std::filesystem::path output = {}) const;
    /// Read as the model's own patterns were, with a warning if they lack its attributes.
    PatternSource source_for(const Model& model) const;
};

/// Names each unnamed pattern "graph-N", where N is its position plus `first_number()`, which is called at
/// most once.
PatternSource with_names(
    PatternSource source, std::function<std::size_t()> first_number = [] { return std::size_t{0}; });

}  // namespace claret::python
