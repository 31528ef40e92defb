#include "convert.hpp"

#include <fmt/format.h>

#include <cmath>

#include "claret/error.hpp"
#include "formats/values.hpp"
#include "support/text.hpp"

namespace claret::python {
namespace {

std::string_view text_of(nb::handle text) {
    Py_ssize_t size = 0;
    const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (bytes == nullptr) throw nb::python_error();
    return {bytes, static_cast<std::size_t>(size)};
}

bool is_list(nb::handle value) {
    return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

bool is_number(nb::handle value) {
    return PyFloat_Check(value.ptr()) || PyLong_CheckExact(value.ptr());
}

/// An integer beyond the range of a double counts as infinite.
double number_of(nb::handle number) {
    const double value = PyFloat_AsDouble(number.ptr());
    if (value != -1 || PyErr_Occurred() == nullptr) return value;
    PyErr_Clear();
    return INFINITY;
}

void append_integer(std::string& text, nb::handle integer) {
    int overflow = 0;
    const fmt::format_int digits(PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow));
    if (overflow == 0) {
        text.append(digits.data(), digits.size());
    } else {
        text += text_of(nb::str(integer));
    }
}

/// Views of a networkx graph hold mappings that are not dicts.
nb::dict as_dict(nb::handle mapping) {
    if (PyDict_Check(mapping.ptr())) return nb::borrow<nb::dict>(mapping);
    return nb::borrow<nb::dict>(nb::handle(reinterpret_cast<PyObject*>(&PyDict_Type))(mapping));
}

nb::str as_name(nb::handle key) {
    return PyUnicode_Check(key.ptr()) ? nb::borrow<nb::str>(key) : nb::str(key);
}

}  // namespace

Converter::Converter(nb::dict foreign_ids)
    : foreign_ids_(std::move(foreign_ids)),
      make_plain_(nb::module_::import_("claret._values").attr("plain")),
      make_id_text_(nb::module_::import_("claret._values").attr("id_text")) {}

nb::object Converter::plain(nb::handle value) const {
    if (PyUnicode_Check(value.ptr()) || is_number(value) || value.is_none() || PyBool_Check(value.ptr()) ||
        is_list(value) || PyDict_Check(value.ptr())) {
        return nb::borrow(value);
    }
    nb::object result = make_plain_(value);
    if (result.ptr() != Py_NotImplemented) return result;
    throw InputError(fmt::format("a value of type {} is not a number, text, a list or a dict",
                                 text_of(nb::inst_name(value))));
}

void Converter::append_json(std::string& text, nb::handle given, int depth) const {
    const nb::object value = plain(given);
    if (PyUnicode_Check(value.ptr())) {
        text += json_string(text_of(value));
    } else if (PyLong_CheckExact(value.ptr())) {
        append_integer(text, value);
    } else if (PyBool_Check(value.ptr())) {
        text += value.ptr() == Py_True ? "true" : "false";
    } else if (is_number(value) && std::isfinite(number_of(value))) {
        fmt::format_to(std::back_inserter(text), "{}", number_of(value));
    } else if (is_list(value)) {
        check_nesting(depth + 1);
        text += '[';
        for (const nb::handle entry : value) {
            if (text.back() != '[') text += ',';
            append_json(text, entry, depth + 1);
        }
        text += ']';
    } else if (PyDict_Check(value.ptr())) {
        check_nesting(depth + 1);
        text += '{';
        for (const auto [key, member] : as_dict(value)) {
            const nb::str name = as_name(key);
            const std::string_view word = text_of(name);
            if (text.back() != '{') text += ',';
            text += json_string(word);
            text += ':';
            constexpr int depth_of_nodes_and_edges = 2;
            if (depth == depth_of_nodes_and_edges && (word == "id" || word == "source" || word == "target")) {
                append_id(text, member, depth + 1);
            } else {
                append_json(text, member, depth + 1);
            }
        }
        text += '}';
    } else {
        text += "null";
    }
}

void Converter::append_id(std::string& text, nb::handle id, int depth) const {
    if (PyLong_CheckExact(id.ptr()) || PyUnicode_Check(id.ptr()) || PyObject_Hash(id.ptr()) == -1) {
        PyErr_Clear();  // lists and dicts are ids in JSON, though they have no hash
        return append_json(text, id, depth);
    }
    text += text_of(make_id_text_(id, foreign_ids_));
}

std::string Converter::json(nb::handle document) const {
    std::string text;
    append_json(text, document, 0);
    return text;
}

template <class Set>
void Converter::flatten(std::string_view name, nb::handle given, const Set& set, int depth) const {
    check_attribute_name(name);
    check_nesting(depth);
    const nb::object value = plain(given);
    if (PyUnicode_Check(value.ptr())) {
        set(name, std::string(text_of(value)));
    } else if (is_number(value)) {
        set(name, number_of(value));
    } else if (PyBool_Check(value.ptr())) {
        set(name, value.ptr() == Py_True);
    } else if (is_list(value)) {
        std::size_t index = 0;
        for (const nb::handle entry : value) flatten(entry_name(name, index++), entry, set, depth + 1);
    } else if (!value.is_none()) {
        for (const auto [key, member] : as_dict(value))
            flatten(fmt::format("{}.{}", name, text_of(as_name(key))), member, set, depth + 1);
    }
}

bool Converter::is_position(nb::handle list, const nb::dict& attributes) const {
    if (!is_list(list) || !is_position_list("pos", nb::len(list))) return false;
    for (const nb::handle entry : list) {
        const nb::object number = plain(entry);
        const bool quoted = PyUnicode_Check(number.ptr()) && is_quoted_number(text_of(number));
        if (!is_number(number) && !number.is_none() && !quoted) return false;
    }
    return !attributes.contains("x") || attributes["x"].is_none();
}

void Converter::add_part(PatternBuilder& builder, nb::handle node, const nb::dict& attributes) const {
    std::string id;
    append_id(id, node, 0);
    const std::uint32_t part = builder.add_part(std::move(id));
    const auto set = [&](std::string_view name, Value value) {
        builder.set_part_attribute(part, name, unquoted_if_coordinate(name, std::move(value)));
    };
    for (const auto [key, value] : attributes) {
        const nb::str name = as_name(key);
        try {
            if (text_of(name) == "pos" && is_position(plain(value), attributes)) {
                std::size_t axis = 0;
                for (const nb::handle entry : plain(value))
                    flatten(entry_name("pos", axis++, true), entry, set, 1);
            } else {
                flatten(text_of(name), value, set, 0);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format(R"(node {:.200}, "{:.200}": {})", text_of(nb::repr(node)),
                                         text_of(name), error.what()));
        }
    }
}

Pattern Converter::pattern(nb::handle nodes, nb::handle adjacency, bool directed, bool multigraph) const {
    PatternBuilder builder;
    nb::dict parts;
    for (const nb::handle pair : nodes) {
        const nb::object node = pair[0];
        add_part(builder, node, as_dict(pair[1]));
        parts[node] = parts.size();
    }
    for (const nb::handle pair : adjacency) {
        const nb::object node = pair[0];
        const auto source = nb::cast<std::uint32_t>(parts[node]);
        for (const auto [neighbour, edges] : as_dict(pair[1])) {
            const auto target = nb::cast<std::uint32_t>(parts[neighbour]);
            if (!directed && target < source) continue;  // networkx lists it at both ends
            try {
                if (!multigraph) {
                    add_relation(builder, {source, target, directed}, as_dict(edges));
                    continue;
                }
                for (const auto [key, attributes] : as_dict(edges))
                    add_relation(builder, {source, target, directed}, as_dict(attributes));
            } catch (const InputError& error) {
                throw InputError(fmt::format("edge ({:.200}, {:.200}): {}", text_of(nb::repr(node)),
                                             text_of(nb::repr(neighbour)), error.what()));
            }
        }
    }
    return std::move(builder).build();
}

void Converter::add_relation(PatternBuilder& builder, Relation ends, const nb::dict& attributes) const {
    const std::uint32_t relation = builder.add_relation(ends.source, ends.target, ends.directed);
    const auto set = [&](std::string_view name, Value value) {
        builder.set_relation_attribute(relation, name, std::move(value));
    };
    for (const auto [key, value] : attributes) flatten(text_of(as_name(key)), value, set, 0);
}

}  // namespace claret::python
