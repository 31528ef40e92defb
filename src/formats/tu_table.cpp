#include "formats/tu_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "claret/error.hpp"
#include "formats/limits.hpp"
#include "formats/values.hpp"
#include "support/input.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

/// Calls `take` for each line that is not blank, until it returns false.
/// Adds the file and line to what it throws.
template <class Take>
void for_each_tu_line(const std::filesystem::path& path, const Take& take) {
    TextSource source(path);
    std::string text;
    std::size_t line = 1, blank_bytes = 0;
    char previous_end = 0;
    for (bool more = true; more;) {
        more = source.read_more(text);
        if (!more) text += '\n';
        try {
            auto start = text.cbegin();
            for (auto end = start; end != text.cend(); ++end) {
                if (*end != '\n' && *end != '\r') continue;
                const std::string_view content = trimmed({start, end});
                blank_bytes = content.empty() ? blank_bytes + (end - start) + 1 : 0;
                if (!content.empty() && !take(content)) return;
                line += start == end && previous_end == '\r' && *end == '\n' ? 0 : 1;
                previous_end = *end;
                start = end + 1;
            }
            text.erase(text.cbegin(), start);
            if (text.size() + blank_bytes > max_tu_line_bytes)
                throw InputError(fmt::format("a line or gap of more than {} MiB, which is the limit",
                                             max_tu_line_bytes >> 20U));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: line {}: {}", source.name(), line, error.what()));
        }
    }
}

std::size_t count_fields(std::string_view line) {
    return 1 + std::ranges::count(line, ',');
}

/// The most values on a line, if the lines hold pairs and differ in length, as in the temporal sets. Or 0.
std::size_t history_width(const std::filesystem::path& path) {
    std::size_t least = std::numeric_limits<std::size_t>::max(), most = 0, values = 0;
    bool in_pairs = true;
    for_each_tu_line(path, [&](std::string_view line) {
        const std::size_t width = count_fields(line);
        least = std::min(least, width);
        most = std::max(most, width);
        in_pairs = width % 2 == 0;
        values += width;
        // Filling the table will refuse a file past the limit.
        return in_pairs && values <= max_tu_table_bytes / sizeof(std::uint32_t);
    });
    return in_pairs && least < most ? most : 0;
}

template <class T, class Parse>
void fill_tu_table(TuTable<T>& table, const Parse& parse, bool fills_up = false,
                   const std::function<void(std::span<const T>)>& check = {}) {
    for_each_tu_line(table.path, [&](std::string_view line) {
        const std::size_t width = count_fields(line);
        if (table.width == 0) table.width = width;
        if (width > table.width || (width < table.width && !fills_up))
            throw InputError(fmt::format(R"(expected {} comma-separated values but found {} in "{:.200}")",
                                         table.width, width, line));
        for (std::size_t column = 0; column < table.width; ++column) {
            constexpr std::size_t most = max_tu_table_bytes / sizeof(T);
            if (table.values.size() == most)
                throw InputError(fmt::format("more than {} values, which is the limit", most));
            const std::string_view field = line.substr(0, line.find(','));
            table.values.push_back(parse(trimmed(field)));
            line.remove_prefix(std::min(line.size(), field.size() + 1));
        }
        if (check) check(std::span<const T>(table.values).last(table.width));
        return true;
    });
}

}  // namespace

TuTable<std::uint32_t> read_tu_numbers(const std::filesystem::path& path, std::size_t width,
                                       std::size_t highest, std::string_view what,
                                       const std::function<void(std::span<const std::uint32_t>)>& check) {
    TuTable<std::uint32_t> table{path, width};
    const auto parse = [&](std::string_view field) {
        const double number = parse_real(field).value_or(0);
        if (!(number >= 1 && number <= static_cast<double>(highest)) ||
            number != static_cast<std::uint32_t>(number))
            throw InputError(
                fmt::format(R"("{:.200}" is not the number of a {}, from 1 to {})", field, what, highest));
        return static_cast<std::uint32_t>(number) - 1;
    };
    fill_tu_table(table, parse, false, check);
    return table;
}

TuTable<double> read_tu_reals(const std::filesystem::path& path) {
    TuTable<double> table{path};
    if (!exists(path)) return table;
    fill_tu_table(table, [](std::string_view field) {
        constexpr double missing = std::numeric_limits<double>::quiet_NaN();
        const std::optional<double> number = field.empty() ? missing : parse_real(field);
        if (!number) throw InputError(fmt::format(R"("{:.200}" is not a number)", field));
        return std::isfinite(*number) ? *number + 0.0 : missing;  // adding 0 turns -0 into 0
    });
    return table;
}

TuLabels read_tu_labels(const std::filesystem::path& path, bool may_be_history) {
    TuLabels table{{path}};
    if (!exists(path)) return table;
    table.width = may_be_history ? history_width(path) : 0;
    table.is_history = table.width > 0;
    if (table.width > max_attributes) {
        throw InputError(fmt::format("{}: more than {} values on a line, which is the limit", path.string(),
                                     max_attributes));
    }
    std::unordered_map<std::string, std::uint32_t> codes;
    const auto parse = [&](std::string_view field) {
        if (utf8_prefix_length(field) < field.size())
            throw InputError("the text is not UTF-8; save the file as UTF-8");
        const std::optional<double> number = parse_real(field);
        const bool exact = number && std::abs(*number) < 0x1p53;
        const auto [entry, fresh] =
            codes.try_emplace(exact ? number_text(*number) : std::string(field), codes.size());
        if (fresh) table.words.push_back(entry->first);
        if (codes.size() > max_tu_labels)
            throw InputError(fmt::format("more than {} different labels, which is the limit", max_tu_labels));
        return entry->second;
    };
    fill_tu_table(table, parse, table.is_history);
    return table;
}

}  // namespace claret
