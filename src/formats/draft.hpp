#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "claret/read.hpp"

namespace claret {

/// What an XML file says of a value. Only `boolean` and `verbatim` are believed outright.
enum class Declared : std::uint8_t { nothing, number, text, boolean, verbatim };

/// For the name of a type in GraphML or GXL, or one that tools write in its place.
Declared declared_by(std::string_view type);

enum class Owner : std::uint8_t { part, relation };

/// A pattern from XML whose values are still text, because their type depends on the rest of the data.
struct Draft {
    struct Cell {
        enum class Look : std::uint8_t { whole_number, fraction, not_finite, lost, word, category };

        std::uint32_t owner;
        Declared declared;
        Look look;
        double number;
        std::string text;
    };
    using Columns = std::map<std::string, std::vector<Cell>, std::less<>>;

    /// Keeps a value without its padding, unless that leaves nothing. Throws InputError without a place.
    void add_value(Owner kind, std::uint32_t owner, std::string_view name, Declared declared,
                   std::string_view text);
    /// Gives each value the type that `kinds` has for its attribute.
    Pattern build(const AttributeKinds& kinds) &&;

    std::string name;
    std::vector<std::string> classes;
    std::string origin;
    PatternBuilder builder;
    Columns part_columns;
    Columns relation_columns;
};

/// Decides for each attribute whether it holds numbers, and warns of the values that this will cost.
AttributeKinds decide_kinds(std::span<const Draft* const> drafts, const ReadOptions& options);

}  // namespace claret
