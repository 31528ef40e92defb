#pragma once

#include <span>
#include <vector>

#include "claret/pattern.hpp"

namespace claret {

/// The values of a pattern's parts or relations, owner by owner.
class ValuesByOwner {
public:
    struct Entry {
        std::uint32_t owner;
        std::uint32_t attribute;
        const Value* value;
    };

    explicit ValuesByOwner(const std::vector<Attribute>& attributes);
    /// In the order of the attributes.
    std::span<const Entry> of(std::uint32_t owner) const;

private:
    std::vector<Entry> entries_;
};

}  // namespace claret
