#include <fmt/format.h>

#include <algorithm>

#include "claret/write.hpp"
#include "formats/writers.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

/// Writes the attributes of one part or relation after another.
class JsonMembers {
public:
    JsonMembers(const std::vector<Attribute>& attributes, bool of_parts) : values_(attributes) {
        for (const Attribute& attribute : attributes) {
            openings_.push_back(',' + json_string(node_link_name(attributes, attribute, of_parts)) + ':');
        }
    }

    void append(std::uint32_t owner, std::string& json) const {
        for (const ValuesByOwner::Entry& entry : values_.of(owner)) {
            json += openings_[entry.attribute];
            if (const double* number = std::get_if<double>(entry.value)) {
                fmt::format_to(std::back_inserter(json), "{}", *number);
            } else if (const std::string* text = std::get_if<std::string>(entry.value)) {
                json += json_string(*text);
            } else {
                json += category_of(*entry.value);
            }
        }
    }

private:
    ValuesByOwner values_;
    std::vector<std::string> openings_;
};

struct JsonEdge {
    std::uint32_t source, target, relation;
};

// The format has one direction for a whole graph, so among directed relations an undirected one goes both
// ways.
std::vector<JsonEdge> json_edges(const Pattern& pattern, bool directed) {
    std::vector<JsonEdge> edges;
    for (std::uint32_t index = 0; index < pattern.relations().size(); ++index) {
        const Relation& relation = pattern.relations()[index];
        edges.push_back({relation.source, relation.target, index});
        if (directed && !relation.directed && relation.source != relation.target)
            edges.push_back({relation.target, relation.source, index});
    }
    return edges;
}

bool has_parallel_edges(const std::vector<JsonEdge>& edges, bool directed) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;
    ends.reserve(edges.size());
    for (const auto& [source, target, relation] : edges) {
        ends.push_back(directed || source < target ? std::pair{source, target} : std::pair{target, source});
    }
    std::ranges::sort(ends);
    return std::ranges::adjacent_find(ends) != ends.end();
}

std::string graph_members(const Pattern& pattern) {
    std::vector<std::string> members, classes;
    std::ranges::transform(pattern.classes, std::back_inserter(classes), json_string);
    if (!pattern.name.empty()) members.push_back(R"("name":)" + json_string(pattern.name));
    if (classes.size() == 1) members.push_back(R"("class":)" + classes.front());
    if (classes.size() > 1) members.push_back(fmt::format(R"("class":[{}])", fmt::join(classes, ",")));
    return fmt::to_string(fmt::join(members, ","));
}

}  // namespace

std::string node_link_name(const std::vector<Attribute>& attributes, const Attribute& attribute,
                           bool of_parts) {
    std::string name = attribute.name;
    if (of_parts ? name != "id" : name != "source" && name != "target" && name != "key") return name;
    while (std::ranges::binary_search(attributes, name, {}, &Attribute::name)) name += '_';
    return name;
}

std::string node_link_json(const Pattern& pattern) {
    const bool directed = std::ranges::any_of(pattern.relations(), &Relation::directed);
    const std::vector<JsonEdge> edges = json_edges(pattern, directed);
    std::string json = fmt::format(R"({{"graph":{{{}}},"directed":{},"multigraph":{},"nodes":[)",
                                   graph_members(pattern), directed, has_parallel_edges(edges, directed));
    const JsonMembers of_parts(pattern.part_attributes(), true),
        of_relations(pattern.relation_attributes(), false);
    const std::vector<std::string>& ids = pattern.ids();
    for (std::uint32_t part = 0; part < ids.size(); ++part) {
        json.append(part > 0 ? "," : "").append(R"({"id":)").append(ids[part]);
        of_parts.append(part, json);
        json += '}';
    }
    json += R"(],"edges":[)";
    for (const JsonEdge& edge : edges) {
        json.append(&edge != edges.data() ? "," : "").append(R"({"source":)").append(ids[edge.source]);
        json.append(R"(,"target":)").append(ids[edge.target]);
        of_relations.append(edge.relation, json);
        json += '}';
    }
    json += "]}";
    return json;
}

}  // namespace claret
