#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace claret {

/// The classes of a model. A label is a set of them, as some learned pattern has it.
struct Labels {
    std::vector<std::string> classes;              ///< Sorted.
    std::vector<std::vector<std::uint32_t>> sets;  ///< For each label, its classes.

    bool several_per_pattern() const {
        return std::any_of(sets.begin(), sets.end(), [](const auto& set) { return set.size() > 1; });
    }
    bool includes(std::uint32_t label, std::size_t class_index) const {
        return std::find(sets[label].begin(), sets[label].end(), class_index) != sets[label].end();
    }
};

}  // namespace claret
