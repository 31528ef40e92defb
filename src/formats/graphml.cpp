#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>

#include "formats/xml_reader.hpp"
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

Declared graphml_declaration(std::string_view type) {
    constexpr std::array numeric{"int", "long", "float", "double", "integer", "short"};
    if (std::ranges::find(numeric, type) != numeric.end()) return Declared::number;
    if (type == "boolean") return Declared::boolean;
    return type == "string" ? Declared::text : Declared::nothing;
}

/// The keys for one kind of element. Writers reuse an id for different kinds.
struct GraphmlDomain {
    std::map<std::string, GraphmlKey, std::less<>> by_id;
    std::vector<const GraphmlKey*> with_default;
    bool has_x = false;

    void add(std::string_view id, GraphmlKey key) {
        const auto [entry, fresh] = by_id.try_emplace(std::string(id), key);
        if (!fresh && entry->second.name != key.name)
            throw InputError(fmt::format(R"(the key id "{:.200}" is used twice)", id));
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
        GraphmlKey key{element.attribute("attr.name").as_string(id.data())};
        key.is_list = type.starts_with("vector_");
        key.is_graphics = !element.attribute("yfiles.type").empty();
        key.declared = graphml_declaration(key.is_list ? type.substr(type.find('_') + 1) : type);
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
    EdgeWords edge_words() const override { return {"source", "target", "directed"}; }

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
        if (!drawing_.empty()) read_drawing(target);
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
                if (drawing_.empty() && holds_elements(data)) drawing_ = data;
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

    /// Takes the visible text and the centre of yEd's shape, unless ordinary data has given them.
    void read_drawing(Target target) {
        const auto lacks = [&](std::string_view name) {
            return std::ranges::find(given_, name) == given_.end();
        };
        const pugi::xml_node label = drawing_.find_node([](pugi::xml_node node) {
            return (local_name(node) == "NodeLabel" || local_name(node) == "EdgeLabel") &&
                   !trimmed(text_in(node)).empty();
        });
        if (lacks("label")) add_value(target, "label", Declared::text, text_in(label));
        const pugi::xml_node box =
            drawing_.find_node([](pugi::xml_node node) { return local_name(node) == "Geometry"; });
        for (const auto& [axis, side] : {std::pair{"x", "width"}, {"y", "height"}}) {
            const std::optional<double> corner = parse_real(box.attribute(axis).value());
            if (!corner || !lacks(axis)) continue;
            const double centre = *corner + parse_real(box.attribute(side).value()).value_or(0) / 2;
            add_value(target, axis, Declared::number, number_text(centre));
        }
    }

    const GraphmlKeys& keys_;
    // Of the element in hand.
    std::vector<std::string_view> given_;
    pugi::xml_node drawing_;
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
