#include "formats/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "claret/error.hpp"
#include "formats/limits.hpp"
#include "pattern/special_attributes.hpp"
#include "support/text.hpp"

namespace claret {

std::optional<double> parse_real(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const bool hexadecimal = text.starts_with("0x") && text.contains('p');
    if (hexadecimal) text.remove_prefix(2);
    if (text.empty() || text.front() == '-') return std::nullopt;
    double number = std::numeric_limits<double>::quiet_NaN();  // stays when out of range
    const char *start = text.data(), *end = start + text.size();
    const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
    if (std::from_chars(start, end, number, format).ptr != end) return std::nullopt;
    return negative ? -number : number;
}

void refuse_decimal_comma(std::string_view attribute, std::string_view text) {
    std::string with_point(text);
    std::replace(with_point.begin(), with_point.end(), ',', '.');
    if (with_point != text && parse_real(with_point)) {
        throw InputError(fmt::format(
            R"(attribute "{}" has the number "{:.200}"; write it with a decimal point and no commas)",
            attribute, text));
    }
}

bool is_quoted_number(std::string_view text) {
    return parse_real(trimmed(text)).has_value();
}

Value unquoted_if_coordinate(std::string_view name, Value value) {
    if (const auto* text = std::get_if<std::string>(&value); text != nullptr && is_coordinate(name)) {
        refuse_decimal_comma(name, trimmed(*text));
        if (const std::optional<double> number = parse_real(trimmed(*text))) return *number;
    }
    return value;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
    return lower;
}

std::optional<bool> parse_boolean(std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "1" || word == "true") return true;
    if (word == "0" || word == "false") return false;
    return std::nullopt;
}

std::string number_text(double number) {
    const bool whole = std::abs(number) < 0x1p63 && number == std::trunc(number);
    return whole ? fmt::to_string(static_cast<std::int64_t>(number)) : fmt::to_string(number);
}

std::string entry_name(std::string_view list, std::size_t index, bool is_position) {
    if (is_position) return {"xyz"[index]};
    std::string name(list);
    return name.append(1, '[').append(fmt::format_int(index).c_str()).append(1, ']');
}

void check_attribute_name(std::string_view name) {
    if (name.size() > max_attribute_name_bytes) {
        throw InputError(
            fmt::format(R"(the attribute name "{:.40}..." has more than {} bytes, which is the limit)", name,
                        max_attribute_name_bytes));
    }
}

void check_nesting(int depth) {
    if (depth > max_nesting)
        throw InputError(fmt::format("it is nested more than {} deep, which is the limit", max_nesting));
}

void add_class(std::vector<std::string>& classes, std::string_view label) {
    constexpr std::size_t max_classes = max_attributes;
    label = trimmed(label);
    const auto place = std::lower_bound(classes.begin(), classes.end(), label);
    if (label.empty() || (place != classes.end() && *place == label)) return;
    if (classes.size() == max_classes)
        throw InputError(
            fmt::format("more than {} classes for one pattern, which is the limit", max_classes));
    classes.emplace(place, label);
}

void PartIndex::add(std::string id) {
    if (const auto [entry, fresh] = index_.try_emplace(std::move(id), index_.size()); !fresh) {
        throw InputError(fmt::format("the id {:.200} is used by two parts", entry->first));
    }
}

std::uint32_t PartIndex::end_of(std::size_t relation, std::string_view side, const std::string& id) const {
    const auto found = index_.find(id);
    if (found == index_.end())
        throw InputError(
            fmt::format("the {} of relation {} is the unknown part {:.200}", side, relation, id));
    return found->second;
}

}  // namespace claret
