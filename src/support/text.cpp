#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

namespace claret {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

bool is_plain_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() && std::isfinite(value);
}

/// Some spreadsheets pass over blanks before they look for a formula.
bool may_be_formula(std::string_view text) {
    return text.find_first_of("\t\r") == 0 ||
           (trimmed(text).find_first_of("=+-@") == 0 && !is_plain_number(trimmed(text)));
}

/// A terminal obeys these, and the last two ranges make it reorder the rest of the line.
bool is_control(std::uint32_t point) {
    return point < 0x20 || (point >= 0x7f && point < 0xa0) || (point >= 0x202a && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

std::size_t utf8_prefix_length(std::string_view text) {
    for (const auto* next = text.begin(); next != text.end();) {
        const auto* start = next;
        if (!boost::locale::utf::is_valid_codepoint(Utf8::decode(next, text.end())))
            return start - text.begin();
    }
    return text.size();
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string printable(std::string_view text) {
    std::string safe;
    for (const auto* next = text.begin(); next != text.end();) {
        const auto* start = next;
        const auto point = Utf8::decode(next, text.end());
        if (!is_control(point) && boost::locale::utf::is_valid_codepoint(point)) {
            safe.append(start, next);
        } else {
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
            next = start + 1;
        }
    }
    return safe;
}

std::string excerpt(std::string_view text) {
    const std::string_view start = text.substr(0, utf8_prefix_length(text.substr(0, 80)));
    return fmt::format("'{}{}'", printable(start), start.size() < text.size() ? "..." : "");
}

bool is_naturally_before(const std::string& first, const std::string& second) {
    const auto value_of = [](const std::string& name) {
        double value = 0;
        const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), value);
        return error == std::errc() && end == name.data() + name.size() && !std::isnan(value) ? value
                                                                                              : HUGE_VAL;
    };
    return std::pair(value_of(first), strverscmp(first.c_str(), second.c_str())) <
           std::pair(value_of(second), 0);
}

std::string without_json_quotes(std::string_view json) {
    if (!json.starts_with('"')) return std::string(json);
    if (!json.contains('\\')) return std::string(json.substr(1, json.size() - 2));
    const auto parsed = nlohmann::json::parse(json, nullptr, false);
    return parsed.is_string() ? parsed.get<std::string>() : std::string(json);
}

std::string csv_field(std::string_view text) {
    std::string field = (may_be_formula(text) ? "'" : "") + std::string(text);
    if (field.find_first_of(",;\"\r\n\t") == std::string::npos) return field;
    boost::replace_all(field, "\"", "\"\"");
    return '"' + field + '"';
}

std::string json_string(std::string_view text) {
    const auto needs_no_escape = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::all_of(text.begin(), text.end(), needs_no_escape)) return '"' + std::string(text) + '"';
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace claret
