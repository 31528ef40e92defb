#include "explain/markup.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "support/text.hpp"

namespace claret {

std::string escaped(std::string_view text, std::size_t most_bytes) {
    const bool cut = text.size() > most_bytes;
    if (cut) text = text.substr(0, utf8_prefix_length(text.substr(0, most_bytes)));
    std::string shown = printable(text);
    for (const char* not_in_xml : {"\uFFFE", "\uFFFF"}) boost::replace_all(shown, not_in_xml, "\uFFFD");
    return boost::property_tree::xml_parser::encode_char_entities(shown) + (cut ? "…" : "");
}

std::string percent(double share) {
    if (share > 0 && share < 0.01) return "&lt;1%";
    if (share > 0.99 && share < 1) return "&gt;99%";
    return fmt::format("{:.0f}%", 100 * share);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string class_list(const Pattern& pattern) {
    return fmt::to_string(fmt::join(pattern.classes, ", "));
}

std::string learned_name(const Pattern& learned, std::size_t index) {
    return learned.name.empty() ? fmt::format("learned pattern {}", index) : learned.name;
}

}  // namespace claret
