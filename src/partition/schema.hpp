#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "partition/geometry.hpp"
#include "pattern/attribute_types.hpp"

namespace claret {

/// What a test on a chain reads: its last part, its last relation, or the chain as a whole.
enum Scope : std::uint8_t { part_scope, relation_scope, chain_scope };

/// One attribute as the forest sees it. Categories are numbered from 0, in order of first appearance.
struct Column {
    std::string name;
    bool categorical = false;
    /// Few values, each of them common: it belongs to the label from which signatures are made.
    bool labelling = false;
    std::vector<std::string> categories{};
    bool whole = false;  ///< All learned values are whole numbers.
    bool gaps = false;   ///< Some learned part or relation lacks it.
    bool derived = false;
};

/// The users' attributes of parts or of relations, sorted by name.
class UserColumns {
public:
    UserColumns() = default;
    explicit UserColumns(std::vector<Column> columns);

    const std::vector<Column>& columns() const { return columns_; }
    std::size_t size() const { return columns_.size(); }

    /// Writes each value to `rows[owner * width + column]`. A category that was never learned becomes -1.
    void fill(const Pattern& pattern, const std::vector<Attribute>& attributes, double* rows,
              std::size_t width) const;

    /// Numbers the categories that are new to these columns.
    void add_categories(const std::vector<Attribute>& attributes);

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::vector<Column> columns_;
    std::vector<std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>>> codes_;
};

/// How patterns become rows of numbers. Once a model is learned, it can only gain categories.
struct Schema {
    UserColumns parts;
    UserColumns relations;
    Space space;
    bool directed = false;
};

/// Builds a schema from the learned patterns, one at a time.
class SchemaBuilder {
public:
    /// `ignored` names attributes to leave out: also a whole list or object, and "pos" for x, y and z.
    SchemaBuilder(Invariance invariance, std::vector<std::string> ignored);

    void add(const Pattern& pattern);
    /// Throws UsageError if an ignored attribute was never seen.
    Schema build() const;

private:
    struct Tally {
        std::size_t cells = 0;
        std::unordered_map<std::string, std::uint32_t> categories;
        std::set<double> numbers;  // only the first few
        bool whole = true;
    };
    using Tallies = std::map<std::string, Tally, std::less<>>;

    bool is_ignored(std::string_view name) const;
    int dimensions() const;
    UserColumns columns_of(const Tallies& tallies, std::size_t owners, int position_axes) const;

    Invariance invariance_;
    std::vector<std::string> ignored_;
    AttributeTypes types_;
    Tallies parts_, relations_;
    std::size_t part_count_ = 0, relation_count_ = 0;
    Placement placement_;
    std::vector<Point> centres_;
    bool directed_ = false;
};

}  // namespace claret
