#pragma once

#include <array>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace claret {

inline constexpr std::size_t max_parts = 1'000'000;
inline constexpr std::size_t max_relations = 5'000'000;
/// Named attributes of parts, and again of relations, over a whole data set. A list counts once per entry.
inline constexpr std::size_t max_attributes = 10'000;

/// A number, or a category given as a boolean or as text.
using Value = std::variant<double, bool, std::string>;

/// The text of a category: itself, "true" or "false".
std::string_view category_of(const Value& value);

/// One named attribute, over the parts or the relations that have it. Its values are all numbers or all
/// categories.
struct Attribute {
    struct Cell {
        std::uint32_t owner;  ///< The index of a part or relation.
        Value value;
    };
    std::string name;
    std::vector<Cell> cells;

    bool is_numeric() const { return std::holds_alternative<double>(cells.front().value); }
};

/// A relation as the user wrote it. An undirected one stands for two arcs, unless it is a loop.
struct Relation {
    std::uint32_t source;
    std::uint32_t target;
    bool directed;
};

struct Arc {
    std::uint32_t relation;  ///< Index into Pattern::relations().
};

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc,
                                                 boost::no_property, std::uint32_t, std::uint32_t>;

/// An attributed graph with a name and zero or more classes. Make one with PatternBuilder or read_patterns().
class Pattern {
public:
    std::string name;
    std::vector<std::string> classes;
    /// Where it came from, for messages, such as "train.jsonl: line 7".
    std::string origin;

    std::size_t part_count() const { return ids_.size(); }
    /// Each part's id as JSON text, so that 1 and "1" differ.
    const std::vector<std::string>& ids() const { return ids_; }
    const std::vector<Relation>& relations() const { return relations_; }
    /// Sorted by name. x, y and z are the position.
    const std::vector<Attribute>& part_attributes() const { return part_attributes_; }
    const std::vector<Attribute>& relation_attributes() const { return relation_attributes_; }
    const Graph& graph() const { return graph_; }

    /// The origin and the name, to start a message with.
    std::string place() const;

private:
    friend class PatternBuilder;

    std::vector<std::string> ids_;
    std::vector<Relation> relations_;
    std::vector<Attribute> part_attributes_;
    std::vector<Attribute> relation_attributes_;
    Graph graph_;
};

/// Collects one pattern. What is wrong with it is thrown as an InputError that gives the cause; callers add
/// the place.
class PatternBuilder {
public:
    /// `id` is JSON text, such as 7 or "left" with its quotes. Returns the part's index.
    std::uint32_t add_part(std::string id);
    /// Joins two parts by their indices, and returns the relation's index.
    std::uint32_t add_relation(std::uint32_t source, std::uint32_t target, bool directed = false);
    /// A number that is not finite counts as missing, and so does a lone U+FFFD, which marks a value lost in
    /// decoding. Setting an attribute again replaces its value.
    void set_part_attribute(std::uint32_t part, std::string_view name, Value value);
    void set_relation_attribute(std::uint32_t relation, std::string_view name, Value value);

    Pattern build() &&;

private:
    using Columns = std::map<std::string, std::vector<Attribute::Cell>, std::less<>>;

    Pattern pattern_;
    Columns part_columns_;
    Columns relation_columns_;
};

using Stroke = std::vector<std::array<double, 2>>;

/// Pen input as about 24 evenly spaced points in a unit box. Stroke order and direction make no difference.
Pattern pattern_from_strokes(std::vector<Stroke> strokes);

/// Takes patterns a batch at a time, in order, and may move from them.
using PatternSink = std::function<void(std::span<Pattern> batch)>;

/// Gives all its patterns to a sink, so that they need never be in memory together.
using PatternSource = std::function<void(const PatternSink& sink)>;

}  // namespace claret
