#include "formats/node_link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <tuple>

#include "claret/error.hpp"
#include "formats/json_strokes.hpp"
#include "formats/json_tree.hpp"
#include "formats/values.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

using Kind = JsonValue::Kind;

/// The member `key`, or nullptr if it is absent or null.
const JsonValue* member(const JsonValue& object, std::string_view key) {
    const JsonValue* found = object.is(Kind::object) ? object.find(key) : nullptr;
    return found == nullptr || found->is(Kind::null) ? nullptr : found;
}

/// As member(), for a list of objects. Taking one of two such lists would lose the other.
const JsonValue* list_of_objects(const JsonValue& document, std::string_view key) {
    if (std::count_if(document.begin(), document.end(), [&](const JsonValue& x) { return x.key() == key; }) >
        1)
        throw InputError(fmt::format(R"(it has "{}" twice)", key));
    const JsonValue* list = member(document, key);
    const auto is_object = [](const JsonValue& entry) { return entry.is(Kind::object); };
    if (list != nullptr && !(list->is(Kind::array) && std::all_of(list->begin(), list->end(), is_object)))
        throw InputError(fmt::format(R"("{}" must be a list of objects)", key));
    return list;
}

bool flag(const JsonValue& object, std::string_view key, bool when_absent) {
    const JsonValue* value = member(object, key);
    if (value == nullptr) return when_absent;
    if (!value->is(Kind::boolean)) throw InputError(fmt::format(R"("{}" must be true or false)", key));
    return value->number() != 0;
}

std::string label_text(const JsonValue& value, std::string_view what) {
    if (value.is_structured()) throw InputError(fmt::format("{} must be text or a number", what));
    return value.is(Kind::string) ? std::string(value.text()) : value.json(true);
}

template <class Set>
void flatten(std::string_view name, const JsonValue& value, const Set& set, bool is_position = false) {
    check_attribute_name(name);
    if (value.is_number()) {
        set(name, value.number());
    } else if (value.is(Kind::string)) {
        set(name, std::string(value.text()));
    } else if (value.is(Kind::boolean)) {
        set(name, value.number() != 0);
    } else if (value.is(Kind::array)) {
        std::size_t index = 0;
        for (const JsonValue& entry : value) flatten(entry_name(name, index++, is_position), entry, set);
    } else {
        for (const JsonValue& inner : value) flatten(fmt::format("{}.{}", name, inner.key()), inner, set);
    }
}

/// Whether a member of a node stands for x, y and z.
bool gives_position(const JsonValue& value, const JsonValue& node) {
    const auto is_coordinate_value = [](const JsonValue& entry) {
        return entry.is_number_or_null() || (entry.is(Kind::string) && is_quoted_number(entry.text()));
    };
    return value.is(Kind::array) && is_position_list(value.key(), value.count()) &&
           std::all_of(value.begin(), value.end(), is_coordinate_value) && member(node, "x") == nullptr;
}

class NodeLinkReader {
public:
    explicit NodeLinkReader(const JsonValue& document) : document_(document) {}

    Pattern read() && {
        const JsonValue* nodes = list_of_objects(document_, "nodes");
        if (nodes == nullptr) throw InputError(R"(a pattern needs "nodes" or "strokes")");
        for (const JsonValue& node : *nodes) add_node(node);

        const JsonValue *edges = list_of_objects(document_, "edges"),
                        *links = list_of_objects(document_, "links");
        const bool has_edges = edges != nullptr && !edges->empty(),
                   has_links = links != nullptr && !links->empty();
        if (has_edges && has_links && edges->json(true) != links->json(true))
            throw InputError(R"(it has both "edges" and "links", and they differ)");
        if (has_edges) {
            add_edges(*edges);
        } else if (has_links) {
            positional_ = !ids_are_positions_ && ends_are_positions(*links);
            add_edges(*links);
        } else if (edges == nullptr && links == nullptr) {
            refuse_relations_under_another_name();
        }
        return std::move(builder_).build();
    }

private:
    void add_node(const JsonValue& node) {
        const JsonValue* id = node.find("id");
        const std::uint32_t part =
            builder_.add_part(id != nullptr ? id->json(false) : fmt::to_string(part_count_));
        ++part_count_;
        if (id != nullptr && !(id->is(Kind::integer) && id->number() == part)) ids_are_positions_ = false;
        while (!ids_are_positions_ && parts_.size() <= part) {
            parts_.add(id != nullptr && parts_.size() == part ? id->json(true)
                                                              : fmt::to_string(parts_.size()));
        }
        const auto set = [&](std::string_view name, Value value) {
            builder_.set_part_attribute(part, name, unquoted_if_coordinate(name, std::move(value)));
        };
        for (const JsonValue& value : node) {
            if (value.key() != "id") flatten(value.key(), value, set, gives_position(value, node));
        }
    }

    bool is_position(const JsonValue* end) const {
        return end != nullptr && end->is(Kind::integer) && end->number() >= 0 && end->number() < part_count_;
    }

    // networkx 1.x wrote positions even when nodes had ids. Where an end could be read either way, it is an
    // id.
    bool ends_are_positions(const JsonValue& links) const {
        const JsonValue* graph = member(document_, "graph");
        const bool old_writer = graph != nullptr && graph->is(Kind::array);
        const auto is_position_only = [&](const JsonValue* end) {
            if (!is_position(end)) return false;
            const std::string text = end->json(true);
            return old_writer || !(parts_.contains(text) || parts_.contains(json_string(text)));
        };
        return std::all_of(links.begin(), links.end(), [&](const JsonValue& link) {
            return is_position_only(link.find("source")) && is_position_only(link.find("target"));
        });
    }

    std::uint32_t end_of(const JsonValue& edge, std::size_t number, std::string_view side) {
        const JsonValue* end = edge.find(side);
        if (end == nullptr) throw InputError(fmt::format(R"(relation {} has no "{}")", number, side));
        if ((positional_ || ids_are_positions_) && is_position(end))
            return static_cast<std::uint32_t>(end->number());
        while (parts_.size() < part_count_) parts_.add(fmt::to_string(parts_.size()));
        return parts_.end_of(number, side, end->json(true));
    }

    // As in networkx, a repeated edge updates the first, unless a multigraph gives it no key or another key.
    void add_edges(const JsonValue& edges) {
        const bool directed = flag(document_, "directed", false),
                   multigraph = flag(document_, "multigraph", true);
        using Identity = std::tuple<std::uint32_t, std::uint32_t, std::string>;
        std::pmr::monotonic_buffer_resource memory;
        std::pmr::unordered_map<Identity, std::uint32_t, boost::hash<Identity>> relations(&memory);
        std::size_t number = 0;
        for (const JsonValue& edge : edges) {
            const std::uint32_t source = end_of(edge, ++number, "source"),
                                target = end_of(edge, number, "target");
            const JsonValue* key = multigraph ? member(edge, "key") : nullptr;
            std::uint32_t relation = 0;
            if (multigraph && key == nullptr) {
                relation = builder_.add_relation(source, target, directed);
            } else {
                const bool swap = !directed && source > target;
                const auto [entry, fresh] = relations.try_emplace(
                    {swap ? target : source, swap ? source : target, key != nullptr ? key->json(true) : ""});
                if (fresh) entry->second = builder_.add_relation(source, target, directed);
                relation = entry->second;
            }
            const auto set = [&](std::string_view name, Value value) {
                builder_.set_relation_attribute(relation, name, std::move(value));
            };
            for (const JsonValue& value : edge) {
                if (value.key() != "source" && value.key() != "target" && &value != key)
                    flatten(value.key(), value, set);
            }
        }
    }

    void refuse_relations_under_another_name() const {
        for (const JsonValue& value : document_) {
            const std::string_view key = value.key();
            if (key == "nodes" || key == "graph" || value.empty() || !value.begin()->is_structured())
                continue;
            if (value.is(Kind::array) || lower_case(key).starts_with("adj")) {
                throw InputError(fmt::format(
                    R"(it has a list "{:.200}", but relations belong in "edges" or "links")", key));
            }
        }
    }

    const JsonValue& document_;
    PatternBuilder builder_;
    std::uint32_t part_count_ = 0;
    bool ids_are_positions_ = true;  // the usual case, which needs no index
    PartIndex parts_;
    bool positional_ = false;
};

/// An attribute of the whole graph: in "graph", which networkx 1.9 wrote as a list of pairs, or beside it.
const JsonValue* graph_attribute(const JsonValue& document, std::string_view key) {
    if (const JsonValue* graph = member(document, "graph")) {
        if (const JsonValue* value = member(*graph, key)) return value;
        for (const JsonValue& pair : *graph) {
            if (!graph->is(Kind::array) || !pair.is(Kind::array) || pair.count() != 2) continue;
            const JsonValue &name = *pair.begin(), &value = *std::next(pair.begin());
            if (name.is(Kind::string) && name.text() == key && !value.is(Kind::null)) return &value;
        }
    }
    return member(document, key);
}

std::vector<std::string> read_classes(const JsonValue& value) {
    std::vector<std::string> classes;
    if (!value.is(Kind::array)) add_class(classes, label_text(value, "a class"));
    for (const JsonValue& entry : value) {
        if (!entry.is(Kind::null)) add_class(classes, label_text(entry, "a class"));
    }
    return classes;
}

}  // namespace

Pattern parse_node_link(const JsonRecord& record, std::string_view file_name, const ReadOptions& options) {
    const JsonTree tree(record, file_name);
    const JsonValue& document = tree.root();
    Pattern heading;
    heading.origin = fmt::format("{}: line {}", file_name, record.line);
    try {
        const bool has_nodes = member(document, "nodes") != nullptr;
        const JsonValue* strokes = has_nodes ? nullptr : member(document, "strokes");
        const JsonValue* drawing = has_nodes || strokes != nullptr ? nullptr : member(document, "drawing");
        const JsonValue *name = graph_attribute(document, "name"),
                        *classes = graph_attribute(document, options.class_attribute);
        if (drawing != nullptr) {  // Quick Draw has its own words for the two
            if (name == nullptr) name = member(document, "key_id");
            if (classes == nullptr && uses_default_class(options)) classes = member(document, "word");
        }
        if (name != nullptr) heading.name = label_text(*name, "the name");
        Pattern pattern = strokes != nullptr   ? read_strokes(*strokes)
                          : drawing != nullptr ? read_drawing(*drawing)
                                               : NodeLinkReader(document).read();
        if (classes != nullptr) pattern.classes = read_classes(*classes);
        pattern.name = std::move(heading.name);
        pattern.origin = std::move(heading.origin);
        return pattern;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", heading.place(), error.what()));
    }
}

Pattern parse_pattern(std::string_view json, const ReadOptions& options) {
    const std::string source = "JSON text";
    JsonRecords cutter(source);
    std::vector<JsonRecord> records;
    cutter.feed(json, records);
    cutter.finish(records);
    if (records.size() != 1)
        throw InputError(fmt::format("{}: expected one pattern, found {}", source, records.size()));
    return parse_node_link(records.front(), source, options);
}

}  // namespace claret
