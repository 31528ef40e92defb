#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "formats/xml_reader.hpp"
#include "formats/yed.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

struct GraphmlKey {
    std::string name;
    Declared declared = Declared::nothing;
    bool is_list = false;      // graph-tool's vector types
    bool is_graphics = false;  // yEd's drawing, which is XML
    std::optional<std::string> fallback = {};
};

/// The keys for one kind of element. Writers reuse an id for different kinds.
struct GraphmlDomain {
    std::map<std::string, GraphmlKey, std::less<>> by_id;
    std::vector<const GraphmlKey*> with_default;
    bool has_x = false;

    void add(std::string_view id, GraphmlKey key) {
        const auto [entry, fresh] = by_id.try_emplace(std::string(id), key);
        if (!fresh && entry->second.name != key.name)
            throw InputError(fmt::format(R"(the key id "{:.200}" is used twice)", id));
        // With named_key_ids, networkx gives one id to each of an attribute's types.
        if (entry->second.declared != key.declared) entry->second.declared = Declared::nothing;
        if (fresh && key.fallback) with_default.push_back(&entry->second);
        has_x |= key.name == "x";
    }
};

struct GraphmlKeys {
    static constexpr std::size_t max_keys = 10 * max_attributes;

    GraphmlDomain graphs, nodes, edges;
    GraphmlDomain others;  // every key once, for data that uses one of the wrong kind

    void add(pugi::xml_node element, const XmlContext& context) {
        const std::string_view id = context.file.required(element, "id");
        std::string_view type = trimmed(element.attribute("attr.type").value());
        GraphmlKey key{element.attribute("attr.name").as_string(element.attribute("id").value())};
        key.is_list = type.starts_with("vector_");
        key.is_graphics = is_yed_key(element);
        key.declared = declared_by(key.is_list ? type.substr(type.find('_') + 1) : type);
        for (const pugi::xml_node child : element) {
            if (local_name(child) == "desc" && trimmed(text_in(child)) == verbatim_key_note)
                key.declared = Declared::verbatim;
            if (local_name(child) == "default" && !key.is_graphics) key.fallback = text_in(child);
        }
        if (others.by_id.size() == max_keys)
            throw InputError(fmt::format("more than {} keys, which is the limit", max_keys));
        const std::string_view domain = trimmed(element.attribute("for").as_string("all"));
        others.by_id.try_emplace(std::string(id), key);
        if (domain == "graph" || domain == "all") graphs.add(id, key);
        // The graph's class must not reach its parts by way of a default.
        if (domain == "all" && key.name == context.options.class_attribute) key.fallback.reset();
        if (domain == "node" || domain == "all") nodes.add(id, key);
        if (domain == "edge" || domain == "all") edges.add(id, key);
    }
};

bool holds_elements(pugi::xml_node data) {
    return !data.find_child([](pugi::xml_node child) { return child.type() == pugi::node_element; }).empty();
}

class GraphmlGraphReader final : public XmlGraphReader {
public:
    GraphmlGraphReader(XmlContext& context, const GraphmlKeys& keys) : XmlGraphReader(context), keys_(keys) {}

private:
    EdgeWords edge_words(pugi::xml_node /*edge*/) const override { return {"source", "target", "directed"}; }

    bool edges_are_directed(pugi::xml_node graph) const override {
        while (graph.attribute("edgedefault").empty() && local_name(graph.parent()) == "node")
            graph = graph.parent().parent();
        const std::string_view mode = trimmed(graph.attribute("edgedefault").as_string("directed"));
        if (mode != "directed" && mode != "undirected")
            file_.fail(graph,
                       fmt::format(R"("edgedefault" must be directed or undirected, not "{:.200}")", mode));
        return mode == "directed";
    }

    bool is_description(std::string_view name) const override { return name == "data" || name == "desc"; }

    void read_name_and_class(pugi::xml_node graph) override {
        for_each_datum(graph, keys_.graphs, [&](const GraphmlKey& key, std::string_view text) {
            count_value(text);
            if (key.name == "name") draft_.name = key.declared == Declared::verbatim ? text : trimmed(text);
            if (key.name != context_.options.class_attribute) return;
            for (const std::string& entry : entries_of(key, text)) add_graph_class(key.declared, entry);
        });
    }

    void read_values(pugi::xml_node element, Target target) override {
        const GraphmlDomain& domain = target.kind == Owner::part ? keys_.nodes : keys_.edges;
        drawing_ = {};
        for_each_datum(element, domain, [&](const GraphmlKey& key, std::string_view text) {
            if (!key.is_list) return add_value(target, key.name, key.declared, text);
            const std::vector<std::string> entries = entries_of(key, text);
            const bool is_position =
                target.kind == Owner::part && !domain.has_x && is_position_list(key.name, entries.size());
            for (std::size_t i = 0; i < entries.size(); ++i) {
                add_value(target, entry_name(key.name, i, is_position), key.declared, entries[i]);
            }
        });
        add_drawing(target);
    }

    static std::vector<std::string> entries_of(const GraphmlKey& key, std::string_view text) {
        if (key.is_list && std::cmp_greater_equal(std::ranges::count(text, ','), max_attributes))
            throw InputError(
                fmt::format("a list has more than {} entries, which is the limit", max_attributes));
        std::vector<std::string> entries;
        return boost::split(entries, text, [&](char c) { return key.is_list && c == ','; });
    }

    /// Gives the element's own data, and then the defaults for the names that it lacks.
    template <class Take>
    void for_each_datum(pugi::xml_node element, const GraphmlDomain& domain, const Take& take) {
        given_.clear();
        for (const pugi::xml_node data : element) {
            if (local_name(data) != "data") continue;
            const std::string_view id = file_.required(data, "key");
            const GraphmlKey* key = find_key(domain, id);
            if (key != nullptr && key->is_graphics) {
                drawing_.add(data);
            } else if (holds_elements(data)) {
                context_.warn(data,
                              "<data> that holds XML is left out, apart from yEd's labels and positions");
            } else {
                given_.push_back(key != nullptr ? std::string_view(key->name) : id);
                file_.at(data, [&] {
                    key != nullptr ? take(*key, text_in(data)) : take({std::string(id)}, text_in(data));
                });
            }
        }
        if (!domain.with_default.empty()) std::ranges::sort(given_);
        for (const GraphmlKey* key : domain.with_default) {
            if (!std::ranges::binary_search(given_, std::string_view(key->name)))
                take(*key, key->fallback.value_or(""));
        }
    }

    const GraphmlKey* find_key(const GraphmlDomain& domain, std::string_view id) const {
        for (const GraphmlDomain* keys : {&domain, &keys_.others}) {
            if (const auto found = keys->by_id.find(id); found != keys->by_id.end()) return &found->second;
        }
        return nullptr;
    }

    /// Ordinary data of the same name comes first.
    void add_drawing(Target target) {
        const auto add = [&](std::string_view name, Declared declared, std::string_view text) {
            if (!std::ranges::contains(given_, name)) add_value(target, name, declared, text);
        };
        if (!drawing_.label.empty()) add("label", Declared::text, drawing_.label);
        if (const auto& x = drawing_.centre[0]) add("x", Declared::number, number_text(*x));
        if (const auto& y = drawing_.centre[1]) add("y", Declared::number, number_text(*y));
    }

    const GraphmlKeys& keys_;
    // Of the element in hand.
    std::vector<std::string_view> given_;
    YedDrawing drawing_;
};

}  // namespace

void read_graphml(pugi::xml_node root, XmlContext& context) {
    GraphmlKeys keys;
    for (const pugi::xml_node child : root) {
        if (local_name(child) == "key") context.file.at(child, [&] { keys.add(child, context); });
    }
    for (const pugi::xml_node child : root) {
        const std::string_view name = local_name(child);
        if (name == "graph") {
            GraphmlGraphReader(context, keys).read(child);
        } else if (name != "key" && name != "data" && name != "desc") {
            context.file.refuse_unless_extension(child);
        }
    }
}

}  // namespace claret
