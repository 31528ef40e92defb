#include "features/wording.hpp"

#include <fmt/format.h>

namespace claret {

std::string value_words(const Column& column, double value, int digits) {
    if (column.categorical) {
        const bool known = value >= 0 && value < static_cast<double>(column.categories.size());
        if (!known) return "?";
        const std::string& name = column.categories[static_cast<std::size_t>(value)];
        return name.empty() ? R"("")" : name;
    }
    const bool has_enough_whole_digits =
        std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e15;
    return has_enough_whole_digits ? fmt::format("{:.0f}", value)
                                   : fmt::format("{:.{}g}", value + 0.0, digits);
}

std::string part_words(std::span<const std::string> conditions, bool bracketed) {
    if (conditions.empty()) return "any";
    const std::string joined = fmt::format("{}", fmt::join(conditions, " & "));
    return bracketed && conditions.size() > 1 ? '(' + joined + ')' : joined;
}

std::string relation_words(std::span<const std::string> conditions, Heading heading) {
    return fmt::format("{}-{}-{}", heading == Heading::backward ? "<" : "",
                       conditions.empty() ? "" : '[' + part_words(conditions, false) + ']',
                       heading == Heading::forward ? ">" : "");
}

}  // namespace claret
