#pragma once

#include <map>
#include <string>

#include "claret/pattern.hpp"

namespace claret {

/// Remembers whether each attribute of a data set holds numbers or categories, and insists that it stays so.
class AttributeTypes {
public:
    struct FirstUse {
        bool numeric;
        std::string place;
    };
    using Uses = std::map<std::string, FirstUse, std::less<>>;

    /// Throws InputError, naming both places, if the pattern disagrees with an earlier one.
    void add(const Pattern& pattern);

    const Uses& of_parts() const { return parts_; }
    const Uses& of_relations() const { return relations_; }

private:
    Uses parts_;
    Uses relations_;
};

/// Reports that `attribute` of `pattern` has the other type than it has in `elsewhere`.
[[noreturn]] void throw_type_conflict(const Pattern& pattern, const Attribute& attribute,
                                      std::string_view elsewhere);

}  // namespace claret
