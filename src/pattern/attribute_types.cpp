#include "pattern/attribute_types.hpp"

#include <fmt/format.h>

#include "claret/error.hpp"

namespace claret {
namespace {

void add_uses(AttributeTypes::Uses& uses, const Pattern& pattern, const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes) {
        if (const auto use = uses.find(attribute.name); use != uses.end()) {
            if (use->second.numeric != attribute.is_numeric())
                throw_type_conflict(pattern, attribute, use->second.place);
        } else if (uses.size() < max_attributes) {
            uses.try_emplace(attribute.name,
                             AttributeTypes::FirstUse{attribute.is_numeric(), pattern.place()});
        } else {
            throw InputError(fmt::format("{}: the data has more than {} attributes, which is the limit",
                                         pattern.place(), max_attributes));
        }
    }
}

}  // namespace

void AttributeTypes::add(const Pattern& pattern) {
    add_uses(parts_, pattern, pattern.part_attributes());
    add_uses(relations_, pattern, pattern.relation_attributes());
}

void throw_type_conflict(const Pattern& pattern, const Attribute& attribute, std::string_view elsewhere) {
    const Value& value = attribute.cells.front().value;
    const std::string conflict = attribute.is_numeric()
                                     ? fmt::format("a number ({}) here but text", std::get<double>(value))
                                     : fmt::format(R"(text ("{}") here but a number)", category_of(value));
    throw InputError(fmt::format(R"({}: attribute "{}" is {} in {})", pattern.place(), attribute.name,
                                 conflict, elsewhere));
}

}  // namespace claret
