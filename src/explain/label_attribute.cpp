#include "explain/label_attribute.hpp"

#include <algorithm>
#include <map>

namespace claret {
namespace {

using CategoryCounts = std::map<std::string_view, std::size_t>;

/// Whether it has letters, and how many pairs of parts differ in it. Zeros if it is no use as a label.
std::pair<bool, std::size_t> merit_of(const CategoryCounts& counts) {
    bool has_letters = false;
    std::size_t parts = 0, differing_pairs = 0;
    for (const auto& [category, count] : counts) {
        if (category.size() > 2) return {};
        has_letters |= category.find_first_not_of("0123456789+-") != std::string_view::npos;
        differing_pairs += parts * count;
        parts += count;
    }
    return {has_letters, differing_pairs};
}

}  // namespace

std::optional<std::string> label_attribute(std::span<const Pattern* const> patterns) {
    std::map<std::string, CategoryCounts> by_attribute;
    for (const Pattern* pattern : patterns) {
        for (const Attribute& attribute : pattern->part_attributes()) {
            if (attribute.is_numeric()) continue;
            CategoryCounts& counts = by_attribute[attribute.name];
            for (const auto& cell : attribute.cells) ++counts[category_of(cell.value)];
        }
    }
    const auto best =
        std::ranges::max_element(by_attribute, {}, [](const auto& entry) { return merit_of(entry.second); });
    if (best == by_attribute.end() || merit_of(best->second) == merit_of({})) return std::nullopt;
    return best->first;
}

}  // namespace claret
