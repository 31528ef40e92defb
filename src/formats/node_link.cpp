#include "formats/node_link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "claret/error.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

using Json = nlohmann::json;

/// The member `key`, or nullptr if it is absent or null.
const Json* member(const Json& object, std::string_view key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

const Json::array_t& list_of_objects(const Json& list, std::string_view key) {
    if (!list.is_array() ||
        !std::all_of(list.begin(), list.end(), [](const Json& x) { return x.is_object(); })) {
        throw InputError(fmt::format(R"("{}" must be a list of objects)", key));
    }
    return list.get_ref<const Json::array_t&>();
}

bool flag(const Json& object, std::string_view key, bool when_absent) {
    const Json* value = member(object, key);
    if (value == nullptr) return when_absent;
    if (!value->is_boolean()) throw InputError(fmt::format(R"("{}" must be true or false)", key));
    return value->get<bool>();
}

/// JSON text in which 1.0 is 1, as it is to Python and to tools that keep every number as a float.
std::string canonical_text(const Json& value) {
    if (value.is_number_unsigned()) return std::to_string(value.get<std::uint64_t>());
    if (value.is_string()) return json_string(value.get_ref<const std::string&>());
    if (value.is_number_float()) return fmt::to_string(value.get<double>());
    return value.dump();
}

std::string label_text(const Json& value, std::string_view what) {
    if (value.is_structured()) throw InputError(fmt::format("{} must be text or a number", what));
    return value.is_string() ? value.get<std::string>() : canonical_text(value);
}

template <class Set>
void flatten(const std::string& name, const Json& value, const Set& set) {
    if (value.is_number()) {
        set(name, value.get<double>());
    } else if (value.is_string()) {
        set(name, value.get<std::string>());
    } else if (value.is_boolean()) {
        set(name, value.get<bool>());
    } else if (value.is_array()) {
        for (std::size_t i = 0; i < value.size(); ++i) flatten(fmt::format("{}[{}]", name, i), value[i], set);
    } else if (value.is_object()) {
        for (const auto& [key, inner] : value.get_ref<const Json::object_t&>()) {
            flatten(fmt::format("{}.{}", name, key), inner, set);
        }
    }
}

bool is_point(const Json& value) {
    const auto is_coordinate = [](const Json& x) { return x.is_number() || x.is_null(); };
    return value.is_array() && value.size() >= 2 && std::all_of(value.begin(), value.end(), is_coordinate);
}

class NodeLinkReader {
public:
    explicit NodeLinkReader(const Json& document) : document_(document) {}

    Pattern read() && {
        const Json* nodes = member(document_, "nodes");
        if (nodes == nullptr) throw InputError(R"(a pattern needs "nodes" or "strokes")");
        index_of_.reserve(nodes->size());
        for (const Json& node : list_of_objects(*nodes, "nodes")) add_node(node);

        const Json *edges = member(document_, "edges"), *links = member(document_, "links");
        if (edges != nullptr && links != nullptr && !edges->empty() && !links->empty() && *edges != *links) {
            throw InputError(R"(it has both "edges" and "links", and they differ)");
        }
        if (edges != nullptr && !edges->empty()) {
            add_edges(list_of_objects(*edges, "edges"));
        } else if (links != nullptr) {
            positional_ = ends_are_positions(list_of_objects(*links, "links"));
            add_edges(links->get_ref<const Json::array_t&>());
        } else if (edges == nullptr) {
            refuse_relations_under_another_name();
        }
        return std::move(builder_).build();
    }

private:
    void add_node(const Json& node) {
        const Json* id = member(node, "id");
        std::string key = id != nullptr ? canonical_text(*id) : std::to_string(index_of_.size());
        const std::uint32_t part =
            builder_.add_part(id != nullptr && id->is_number_float() ? id->dump() : key);
        if (const auto [entry, fresh] = index_of_.try_emplace(std::move(key), part); !fresh) {
            throw InputError(fmt::format("the id {} is used by two parts", entry->first));
        }
        const auto set = [&](std::string_view name, Value value) {
            builder_.set_part_attribute(part, name, std::move(value));
        };
        for (const auto& [name, value] : node.get_ref<const Json::object_t&>()) {
            if (name == "pos" && is_point(value) && value.size() <= 3 && !node.contains("x")) {
                for (std::size_t axis = 0; axis < value.size(); ++axis)
                    flatten({"xyz"[axis]}, value[axis], set);
            } else if (name != "id") {
                flatten(name, value, set);
            }
        }
    }

    // networkx 1.x wrote positions even when nodes had ids. Where an end could be read either way, it is an
    // id.
    bool ends_are_positions(const Json::array_t& links) const {
        const Json* graph = member(document_, "graph");
        const bool old_writer = graph != nullptr && graph->is_array();
        return std::all_of(
                   links.begin(), links.end(),
                   [&](const Json& link) {
                       const auto is_position = [&](const Json* end) {
                           if (end == nullptr || !end->is_number_unsigned() || *end >= index_of_.size())
                               return false;
                           const std::string text = canonical_text(*end);
                           return old_writer ||
                                  !(index_of_.contains(text) || index_of_.contains(json_string(text)));
                       };
                       return is_position(member(link, "source")) && is_position(member(link, "target"));
                   }) &&
               (old_writer || std::all_of(index_of_.begin(), index_of_.end(), [](const auto& entry) {
                    return entry.first.starts_with('"') || entry.first.starts_with('[');
                }));
    }

    std::uint32_t end_of(const Json& edge, std::size_t number, std::string_view side) const {
        const Json* end = member(edge, side);
        if (end == nullptr) throw InputError(fmt::format(R"(relation {} has no "{}")", number, side));
        if (positional_) return end->get<std::uint32_t>();
        const auto found = index_of_.find(canonical_text(*end));
        if (found == index_of_.end()) {
            throw InputError(
                fmt::format("the {} of relation {} is the unknown part {}", side, number, end->dump()));
        }
        return found->second;
    }

    void add_edges(const Json::array_t& edges) {
        const bool directed = flag(document_, "directed", false),
                   multigraph = flag(document_, "multigraph", true);
        std::unordered_map<std::uint64_t, std::uint32_t> relation_between;
        for (std::size_t index = 0; index < edges.size(); ++index) {
            const std::uint32_t source = end_of(edges[index], index + 1, "source");
            const std::uint32_t target = end_of(edges[index], index + 1, "target");
            std::uint32_t relation = 0;
            if (multigraph) {
                relation = builder_.add_relation(source, target, directed);
            } else {
                const bool swap = !directed && source > target;
                const auto key = std::uint64_t{swap ? target : source} << 32U | (swap ? source : target);
                const auto [entry, fresh] = relation_between.try_emplace(key);
                if (fresh) entry->second = builder_.add_relation(source, target, directed);
                relation = entry->second;
            }
            const auto set = [&](std::string_view name, Value value) {
                builder_.set_relation_attribute(relation, name, std::move(value));
            };
            for (const auto& [name, value] : edges[index].get_ref<const Json::object_t&>()) {
                if (name != "source" && name != "target" && !(multigraph && name == "key"))
                    flatten(name, value, set);
            }
        }
    }

    void refuse_relations_under_another_name() const {
        for (const auto& [key, value] : document_.get_ref<const Json::object_t&>()) {
            if (key != "nodes" && key != "graph" && value.is_array() && !value.empty() &&
                value[0].is_structured()) {
                throw InputError(
                    fmt::format(R"(it has a list "{}", but relations belong in "edges" or "links")", key));
            }
        }
    }

    const Json& document_;
    PatternBuilder builder_;
    std::unordered_map<std::string, std::uint32_t> index_of_;
    bool positional_ = false;
};

Pattern read_strokes(const Json& list) {
    constexpr const char* shape = R"("strokes" must be a list of strokes, each a list of [x, y] points)";
    if (!list.is_array()) throw InputError(shape);
    std::vector<Stroke> strokes;
    for (const Json& points : list) {
        if (!points.is_array()) throw InputError(shape);
        Stroke& stroke = strokes.emplace_back();
        for (const Json& point : points) {
            if (!is_point(point)) throw InputError(shape);
            if (!point[0].is_null() && !point[1].is_null()) stroke.push_back({point[0], point[1]});
        }
    }
    return pattern_from_strokes(std::move(strokes));
}

/// An attribute of the whole graph: in "graph", which networkx 1.9 wrote as a list of pairs, or beside it.
const Json* graph_attribute(const Json& document, std::string_view key) {
    if (const Json* graph = member(document, "graph")) {
        if (const Json* value = member(*graph, key)) return value;
        if (graph->is_array()) {
            for (const Json& pair : *graph) {
                if (pair.is_array() && pair.size() == 2 && pair[0] == key && !pair[1].is_null())
                    return &pair[1];
            }
        }
    }
    return member(document, key);
}

std::vector<std::string> read_classes(const Json& value) {
    std::vector<std::string> classes;
    for (const Json& entry : value.is_array() ? value : Json::array({value})) {
        std::string label(trimmed(entry.is_null() ? "" : label_text(entry, "a class")));
        if (!label.empty()) classes.push_back(std::move(label));
    }
    std::sort(classes.begin(), classes.end());
    classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
    return classes;
}

Json parse_record(const JsonRecord& record, std::string_view file_name) {
    std::size_t line = record.line;
    std::string_view cause;
    try {
        return Json::parse(record.text);
    } catch (const Json::exception& error) {
        cause = error.what();
        if (const auto* syntax = dynamic_cast<const Json::parse_error*>(&error)) {
            const std::size_t before = std::min(syntax->byte - 1, record.text.size());
            line += std::count(record.text.data(), record.text.data() + before, '\n');
            cause.remove_prefix(cause.find(": ") + 2);
        } else {
            cause.remove_prefix(cause.find("] ") + 2);
        }
        if (utf8_prefix_length(record.text) < record.text.size())
            cause = "the text is not UTF-8; save the file as UTF-8";
        const std::string start =
            line > record.line ? fmt::format(" in the pattern from line {}", record.line) : "";
        throw InputError(
            fmt::format("{}: line {}: malformed JSON{}: {:.200}", file_name, line, start, cause));
    }
}

}  // namespace

Pattern parse_node_link(const JsonRecord& record, std::string_view file_name, const ReadOptions& options) {
    const Json document = parse_record(record, file_name);
    Pattern heading;
    heading.origin = fmt::format("{}: line {}", file_name, record.line);
    try {
        if (const Json* name = graph_attribute(document, "name"))
            heading.name = label_text(*name, "the name");
        const Json* strokes = document.contains("nodes") ? nullptr : member(document, "strokes");
        Pattern pattern = strokes != nullptr ? read_strokes(*strokes) : NodeLinkReader(document).read();
        if (const Json* classes = graph_attribute(document, options.class_attribute)) {
            pattern.classes = read_classes(*classes);
        }
        pattern.name = std::move(heading.name);
        pattern.origin = std::move(heading.origin);
        return pattern;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", heading.place(), error.what()));
    }
}

}  // namespace claret
