#pragma once

#include <string>

#include "call.hpp"
#include "claret/pattern.hpp"

namespace claret::python {

/// Reads Python's objects. It needs the GIL, and throws InputError without saying which graph is at fault.
class Converter {
public:
    /// `foreign_ids` receives each id that JSON cannot hold, under the text that stands in for it.
    explicit Converter(nb::dict foreign_ids);

    /// A node-link dict as JSON text, so that it obeys the very rules that a file does.
    std::string json(nb::handle document) const;

    /// From networkx's (node, attributes) and (node, neighbours) pairs.
    Pattern pattern(nb::handle nodes, nb::handle adjacency, bool directed, bool multigraph) const;

private:
    void append_json(std::string& text, nb::handle value, int depth) const;
    void append_id(std::string& text, nb::handle id, int depth) const;
    template <class Set>
    void flatten(std::string_view name, nb::handle value, const Set& set, int depth) const;
    bool is_position(nb::handle list, const nb::dict& attributes) const;
    void add_part(PatternBuilder& builder, nb::handle node, const nb::dict& attributes) const;
    void add_relation(PatternBuilder& builder, Relation ends, const nb::dict& attributes) const;
    /// None, a bool, int, float, str, list, tuple or dict that stands for the value.
    nb::object plain(nb::handle value) const;

    nb::dict foreign_ids_;
    nb::object make_plain_;
    nb::object make_id_text_;
};

}  // namespace claret::python
