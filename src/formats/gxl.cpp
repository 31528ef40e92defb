#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/xml_reader.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

std::string_view link_target(pugi::xml_node element) {
    return element.attribute("xlink:href").value();
}

/// The order of a set's members means nothing, so they are put in order of their number, or else their text.
void sort_members(std::vector<pugi::xml_node>& members) {
    std::vector<std::tuple<double, std::string, pugi::xml_node>> keyed;
    for (const pugi::xml_node member : members) {
        std::string text(trimmed(member.value()));
        member.find_node([&](pugi::xml_node inner) {
            text += trimmed(inner.value());
            text += inner.type() == pugi::node_element ? "," : "";
            return false;
        });
        const double number = parse_real(text).value_or(HUGE_VAL);
        keyed.emplace_back(std::isnan(number) ? HUGE_VAL : number, std::move(text), member);
    }
    std::ranges::stable_sort(keyed, {}, [](const auto& key) { return std::tie(get<0>(key), get<1>(key)); });
    for (std::size_t i = 0; i < members.size(); ++i) members[i] = get<2>(keyed[i]);
}

class GxlGraphReader final : public XmlGraphReader {
public:
    using XmlGraphReader::XmlGraphReader;

private:
    // GXL's DTD and its XML Schema spell the flag differently.
    EdgeWords edge_words(pugi::xml_node edge) const override {
        return {"from", "to", edge.attribute("isDirected").empty() ? "isdirected" : "isDirected"};
    }

    bool edges_are_directed(pugi::xml_node graph) const override {
        const std::string_view mode = trimmed(graph.attribute("edgemode").as_string("directed"));
        if (mode == "directed" || mode == "defaultdirected") return true;
        if (mode == "undirected" || mode == "defaultundirected") return false;
        file_.fail(graph, fmt::format(R"("edgemode" must be directed, undirected, defaultdirected or )"
                                      R"(defaultundirected, not "{:.200}")",
                                      mode));
    }

    bool is_description(std::string_view name) const override { return name == "attr" || name == "type"; }

    // The name comes from the file, because graph ids repeat within a data set.
    void read_name_and_class(pugi::xml_node graph) override {
        const std::string& wanted = context_.options.class_attribute;
        add_graph_class(Declared::text, graph.attribute(wanted.c_str()).value());
        for (const pugi::xml_node attr : graph) {
            if (local_name(attr) != "attr" || attr.attribute("name").value() != wanted) continue;
            for_each_value(attr, wanted, false, 1,
                           [&](std::string_view /*name*/, Declared declared, std::string_view text) {
                               add_graph_class(declared, text);
                           });
        }
    }

    void read_values(pugi::xml_node element, Target target) override {
        const auto add = [&](std::string_view name, Declared declared, std::string_view text) {
            add_value(target, name, declared, text);
        };
        for (const pugi::xml_node child : element) {
            if (local_name(child) == "type") add("type", Declared::text, link_target(child));
            if (local_name(child) != "attr") continue;
            const std::string_view name = file_.required(child, "name");
            const bool may_be_position = name == "pos" && target.kind == Owner::part &&
                                         element.find_child_by_attribute("name", "x").empty();
            for_each_value(child, name, may_be_position, 1, add);
        }
    }

    /// Walks an <attr>, which holds a value and perhaps attributes of its own.
    template <class Add>
    void for_each_value(pugi::xml_node attr, std::string_view name, bool may_be_position, int depth,
                        const Add& add) const {
        check_nesting(depth);
        check_attribute_name(name);
        bool has_value = false;
        for (const pugi::xml_node child : attr) {
            const std::string_view tag = local_name(child);
            if (tag == "attr") {
                for_each_value(child, fmt::format("{}.{}", name, file_.required(child, "name")), false,
                               depth + 1, add);
            } else if (!tag.empty() && tag != "type") {
                if (std::exchange(has_value, true))
                    file_.fail(attr, "an <attr> holds two values; put them in a <seq>");
                read_value(child, name, may_be_position, depth, add);
            }
        }
        if (!has_value) add(name, Declared::nothing, text_in(attr));
    }

    template <class Add>
    void read_value(pugi::xml_node value, std::string_view name, bool may_be_position, int depth,
                    const Add& add) const {
        check_nesting(depth);
        const std::string tag = lower_case(local_name(value));
        if (tag == "locator") return add(name, Declared::text, link_target(value));
        std::vector<pugi::xml_node> entries;
        for (const pugi::xml_node entry : value) {
            if (entry.type() == pugi::node_element) entries.push_back(entry);
        }
        if (entries.empty()) return add(name, declared_by(tag), text_in(value));
        if (tag == "set" || tag == "bag") {
            sort_members(entries);
        } else if (tag != "seq" && tag != "tup") {
            file_.fail(value, fmt::format("<{:.200}> is not a GXL value", value.name()));
        }
        const bool is_position = may_be_position && is_position_list(name, entries.size());
        for (std::size_t i = 0; i < entries.size(); ++i) {
            read_value(entries[i], entry_name(name, i, is_position), false, depth + 1, add);
        }
    }
};

}  // namespace

void read_gxl(pugi::xml_node root, XmlContext& context) {
    for (const pugi::xml_node child : root) {
        if (local_name(child) == "graph") {
            GxlGraphReader(context).read(child);
        } else {
            context.file.refuse_unless_extension(child);
        }
    }
}

}  // namespace claret
