#include "formats/xml_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/limits.hpp"
#include "support/text.hpp"

namespace claret {

void XmlContext::warn(pugi::xml_node element, std::string_view cause) {
    if (std::ranges::contains(causes_warned_of, cause)) return;
    causes_warned_of.emplace_back(cause);
    graphs.warnings.push_back(fmt::format("{}: {}", file.place(element), cause));
}

void XmlGraphReader::read(pugi::xml_node graph) && {
    if (context_.graphs.drafts.size() == max_xml_graphs)
        file_.fail(graph,
                   fmt::format("more than {} graphs in one XML file, which is the limit", max_xml_graphs));
    draft_.origin = file_.place(graph);
    file_.at(graph, [&] {
        read_name_and_class(graph);
        read_level(graph, 1);
    });
    std::size_t number = 0;
    for (const auto& edge : edges_)
        file_.at(edge.first, [&] { read_edge(edge.first, edge.second, ++number); });
    context_.graphs.drafts.push_back(std::move(draft_));
}

void XmlGraphReader::read_level(pugi::xml_node graph, int depth) {
    check_nesting(depth);
    const bool directed = edges_are_directed(graph);
    for (const pugi::xml_node child : graph) {
        const std::string_view name = local_name(child);
        if (name == "node") {
            file_.at(child, [&] { read_node(child, depth); });
        } else if (name == "edge") {
            edges_.emplace_back(child, directed);
        } else if (!is_description(name)) {
            file_.refuse_unless_extension(child);
        }
    }
}

void XmlGraphReader::read_node(pugi::xml_node node, int depth) {
    std::string id = json_string(file_.required(node, "id"));
    parts_.add(id);
    read_values(node, {Owner::part, draft_.builder.add_part(std::move(id))});
    for (const pugi::xml_node child : node) {
        const std::string_view name = local_name(child);
        if (name == "graph") {
            context_.warn(child,
                          "nested graphs are read as one: a group and its members are all parts, without a "
                          "relation for membership");
            read_level(child, depth + 1);
        } else if (name == "port") {
            context_.warn(child, "ports are left out: a relation joins the parts that they belong to");
        } else if (!is_description(name)) {
            file_.refuse_unless_extension(child);
        }
    }
}

void XmlGraphReader::read_edge(pugi::xml_node edge, bool directed_by_default, std::size_t number) {
    const EdgeWords words = edge_words(edge);
    const std::uint32_t source =
        parts_.end_of(number, "source", json_string(file_.required(edge, words.source)));
    const std::uint32_t target =
        parts_.end_of(number, "target", json_string(file_.required(edge, words.target)));
    const bool directed = file_.flag(edge, words.directed, directed_by_default);
    read_values(edge, {Owner::relation, draft_.builder.add_relation(source, target, directed)});
    for (const pugi::xml_node child : edge) {
        if (!is_description(local_name(child))) file_.refuse_unless_extension(child);
    }
}

void XmlGraphReader::count_value(std::string_view text) {
    context_.value_bytes += text.size();
    if (++context_.value_count > max_xml_values || context_.value_bytes > max_xml_bytes) {
        throw InputError(
            fmt::format("more than {} values or {} MiB of them, defaults included, which is the limit",
                        max_xml_values, max_xml_bytes >> 20U));
    }
}

void XmlGraphReader::add_value(Target target, std::string_view name, Declared declared,
                               std::string_view text) {
    count_value(text);
    draft_.add_value(target.kind, target.index, name, declared, text);
}

void XmlGraphReader::add_graph_class(Declared declared, std::string_view text) {
    text = trimmed(text);
    const std::optional<bool> truth = declared == Declared::boolean ? parse_boolean(text) : std::nullopt;
    const std::optional<double> number = declared == Declared::number ? parse_real(text) : std::nullopt;
    if (truth) {
        add_class(draft_.classes, category_of(*truth));
    } else if (!number || std::abs(*number) >= 0x1p53) {
        add_class(draft_.classes, text);
    } else if (!std::isnan(*number)) {
        add_class(draft_.classes, number_text(*number));
    }
}

}  // namespace claret
