#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "claret/error.hpp"
#include "formats/limits.hpp"
#include "formats/writers.hpp"
#include "formats/xml_reader.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

const char* xml_safe(const std::string& text) {
    const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
    if (std::ranges::any_of(text, is_control) || utf8_prefix_length(text) < text.size() ||
        text.contains("\uFFFE") || text.contains("\uFFFF")) {
        throw InputError(
            fmt::format(R"(XML cannot hold the text "{:.200}"; write JSON instead)", printable(text)));
    }
    return text.c_str();
}

std::string printed(pugi::xml_node element) {
    std::ostringstream stream;
    element.print(stream, "  ", pugi::format_indent, pugi::encoding_utf8, 1);
    std::string text = std::move(stream).str();
    boost::replace_all(text, "\r", "&#13;");  // or a reader would take it for a line end
    return text;
}

/// GraphML ids are plain text. Where that would make 1 and "1" one id, they keep their JSON form.
std::vector<std::string> graphml_ids(const Pattern& pattern) {
    std::vector<std::string> ids = pattern.ids();
    for (std::string& id : ids) id = without_json_quotes(id);
    return std::set<std::string_view>(ids.begin(), ids.end()).size() == ids.size() ? ids : pattern.ids();
}

}  // namespace

const std::string& GraphmlWriter::key_id(const char* domain, const std::string& name, const Value& value,
                                         std::size_t copy) {
    const char* type = std::holds_alternative<double>(value) ? "double"
                       : std::holds_alternative<bool>(value) ? "boolean"
                                                             : "string";
    const auto [entry, fresh] = key_ids_.try_emplace({domain, xml_safe(name), type, copy});
    if (fresh) entry->second = fmt::format("d{}", key_ids_.size() - 1);
    return entry->second;
}

void GraphmlWriter::add(const Pattern& pattern) try {
    const auto add_data = [&](pugi::xml_node element, const std::string& name, const Value& value,
                              std::size_t copy = 0) {
        const double* number = std::get_if<double>(&value);
        pugi::xml_node data = element.append_child("data");
        data.append_attribute("key") = key_id(element.name(), name, value, copy).c_str();
        data.text() = xml_safe(number != nullptr ? fmt::to_string(*number) : std::string(category_of(value)));
    };
    pugi::xml_document document;
    pugi::xml_node graph = document.append_child("graph");
    const bool directed = std::ranges::any_of(pattern.relations(), &Relation::directed);
    graph.append_attribute("edgedefault") = directed ? "directed" : "undirected";
    if (!pattern.name.empty()) add_data(graph, "name", pattern.name);
    for (std::size_t i = 0; i < pattern.classes.size(); ++i) add_data(graph, "class", pattern.classes[i], i);

    const std::vector<std::string> ids = graphml_ids(pattern);
    const ValuesByOwner of_parts(pattern.part_attributes()), of_relations(pattern.relation_attributes());
    for (std::uint32_t part = 0; part < ids.size(); ++part) {
        pugi::xml_node node = graph.append_child("node");
        node.append_attribute("id") = xml_safe(ids[part]);
        for (const auto& entry : of_parts.of(part))
            add_data(node, pattern.part_attributes()[entry.attribute].name, *entry.value);
    }
    for (std::uint32_t index = 0; index < pattern.relations().size(); ++index) {
        const Relation& relation = pattern.relations()[index];
        pugi::xml_node edge = graph.append_child("edge");
        edge.append_attribute("source") = ids[relation.source].c_str();
        edge.append_attribute("target") = ids[relation.target].c_str();
        if (relation.directed != directed) edge.append_attribute("directed") = relation.directed;
        for (const auto& entry : of_relations.of(index))
            add_data(edge, pattern.relation_attributes()[entry.attribute].name, *entry.value);
    }
    const std::string text = printed(graph);
    markup_ += count_markup(text);
    graphs_ += text;
    if (graphs_.size() > max_xml_bytes || markup_ > max_xml_markup)
        throw InputError("the GraphML file would pass the limits for reading XML; write JSON Lines instead");
} catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", pattern.place(), error.what()));
}

void GraphmlWriter::finish(const std::function<void(std::string_view)>& write) const {
    write(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
        "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (const auto& [description, id] : key_ids_) {
        const auto& [domain, name, type, copy] = description;
        pugi::xml_document document;
        pugi::xml_node key = document.append_child("key");
        key.append_attribute("id") = id.c_str();
        key.append_attribute("for") = domain.c_str();
        key.append_attribute("attr.name") = name.c_str();
        key.append_attribute("attr.type") = type.c_str();
        if (type == "string") key.append_child("desc").text() = verbatim_key_note;
        write(printed(key));
    }
    write(graphs_);
    write("</graphml>\n");
}

}  // namespace claret
