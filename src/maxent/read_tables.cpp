#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "maxent/line_reader.hpp"
#include "support/text.hpp"

namespace claret::maxent {
namespace {

using Words = std::span<const std::string_view>;

bool is_blank(char character) {
    return character == ' ' || character == '\t' || character == '\r';
}

bool is_digits(std::string_view word) {
    return std::ranges::all_of(word, [](char character) { return character >= '0' && character <= '9'; });
}

bool is_quoted(std::string_view word) {
    return word.size() > 2 && word.front() == '"' && word.back() == '"';
}

std::string_view unquoted(std::string_view word) {
    return is_quoted(word) ? word.substr(1, word.size() - 2) : word;
}

void split_on_blanks(std::string_view line, std::vector<std::string_view>& words) {
    words.clear();
    const auto* next = line.begin();
    while ((next = std::find_if_not(next, line.end(), is_blank)) != line.end()) {
        const auto* start = next;
        next = std::find_if(next, line.end(), is_blank);
        words.push_back(unquoted({start, next}));
    }
}

/// Also as numerical programs write it: 24.0 or 2.4e+01. All that lie over the limit may come out alike.
std::optional<std::uint64_t> whole_number(std::string_view word) {
    std::uint64_t exact = 0;
    if (const auto [end, error] = std::from_chars(word.begin(), word.end(), exact); end == word.end()) {
        return error == std::errc{} ? exact : max_count + 1;
    }
    // 1.000 is a thousand in much of the world.
    if (word.size() > 4 && word.ends_with(".000") && word.front() != '0') return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    if (error != std::errc{} || end != word.end() || !std::isfinite(value) || value < 0 ||
        value != std::floor(value)) {
        return std::nullopt;
    }
    return value > max_count ? max_count + 1 : static_cast<std::uint64_t>(value);
}

/// What release 0.9 of the Perl module writes in place of the names.
bool is_perl_reference(std::string_view header) {
    constexpr std::string_view start = "ARRAY(0x";
    return header.starts_with(start) && header.ends_with(')') &&
           header.find_first_not_of("0123456789abcdefABCDEF", start.size()) == header.size() - 1;
}

/// The part that events and candidates share: a header, then rows of separated or packed values.
class TableReader {
public:
    /// `lines` stands on the header.
    explicit TableReader(LineReader& lines)
        : lines_(lines), header_(lines.line()), header_number_(lines.number()) {
        if (is_perl_reference(trimmed(header_))) return;
        std::string_view rest = header_.substr(0, header_.find_last_not_of(" \t\r") + 1);
        while (!rest.empty()) {
            const std::size_t end = std::min(rest.find('\t'), rest.size());
            const std::string_view name = trimmed(rest.substr(0, end));
            if (name.empty()) lines.fail(fmt::format("empty name for column {}", columns.size() + 1));
            columns.push_back({std::string(name)});
            rest.remove_prefix(std::min(end + 1, rest.size()));
        }
        if (std::ranges::all_of(columns, is_quoted, &Column::name)) {
            for (Column& column : columns) column.name = std::string(unquoted(column.name));
        }
    }

    /// Empty at the end of the file.
    Words next_row() {
        split_on_blanks(lines_.next() ? lines_.line() : "", words_);
        return words_;
    }

    void add_row(Words values) {
        if (columns.empty()) invent_names(values.size() == 1 ? values[0].size() : values.size());
        const bool packed = is_packed(values);
        if (packed && !is_digits(values[0])) reject("value", values[0], 0);
        const std::size_t found = packed ? values[0].size() : values.size();
        if (found != columns.size() || found == 0) {
            lines_.fail(fmt::format("wrong number of values: expected {}, found {}{}",
                                    std::max<std::size_t>(columns.size(), 1), found,
                                    advice_on_count(found, packed)));
        }
        // Listing the places that are not 0 first spares a branch that the processor cannot predict.
        places_.resize(found);
        std::size_t count = 0;
        for (std::size_t index = 0; index < found; ++index) {
            places_[count] = index;
            count +=
                packed ? values[0][index] != '0' : (values[index].size() != 1) | (values[index][0] != '0');
        }
        for (const std::size_t index : std::span(places_).first(count)) {
            const auto value = packed ? values[0][index] - '0' : integer("value", values[index], 0);
            columns[index].append(rows, static_cast<double>(value));
        }
        ++rows;
    }

    std::uint64_t integer(std::string_view role, std::string_view word, std::uint64_t least) const {
        const auto value = whole_number(word);
        if (!value || *value < least) reject(role, word, least);
        if (*value > max_count) {
            lines_.fail(fmt::format("{} {} is over the limit of {}", role, excerpt(word), max_count));
        }
        return *value;
    }

    /// Whether the header would pass for an event, so that taking it for names could lose one.
    bool header_is_an_event() const {
        std::vector<std::string_view> words;
        split_on_blanks(header_, words);
        const Words values = Words(words).subspan(1);
        return std::ranges::all_of(words, is_digits) &&
               (is_packed(values) ? values[0].size() : values.size()) == columns.size();
    }

    std::vector<Column> columns;
    std::uint32_t rows = 0;

private:
    bool is_packed(Words values) const { return values.size() == 1 && columns.size() > 1; }

    void invent_names(std::size_t count) {
        for (std::size_t number = 1; number <= count; ++number)
            columns.push_back({fmt::format("f{}", number)});
    }

    [[noreturn]] void reject(std::string_view role, std::string_view word, std::uint64_t least) const {
        std::string advice;
        if (word.find_first_of(",;") != std::string_view::npos || word.ends_with(".000")) {
            advice = "; use plain digits, and spaces or tabs between numbers";
        } else if (rows == 0 && !whole_number(words_.front()) && !whole_number(words_.back())) {
            advice =
                fmt::format("; line {} is the header, so if that is a title put # before it", header_number_);
        }
        lines_.fail(
            fmt::format("{} {} is not an integer of at least {}{}", role, excerpt(word), least, advice));
    }

    std::string advice_on_count(std::size_t found, bool packed) const {
        if (rows > 0)
            return packed && found < columns.size() ? "; has a spreadsheet dropped leading zeros?" : "";
        std::string_view advice = "names are split on tabs only";
        if (header_.find_first_not_of("0123456789 \t\r") == std::string_view::npos) {
            advice = "it looks like data, so the names may be missing";
        } else if (found + 1 == columns.size()) {
            advice = "it names the features only, and no frequency";
        }
        return fmt::format("; line {} is the header: {}", header_number_, advice);
    }

    LineReader& lines_;
    std::string_view header_;
    std::size_t header_number_;
    std::vector<std::string_view> words_;
    std::vector<std::size_t> places_;
};

}  // namespace

Events read_events(const std::filesystem::path& path, const Warn& warn) {
    LineReader lines(path, warn);
    if (!lines.next()) lines.fail("no header: the first line must hold the feature names");
    Events events{{}, {}, lines.place()};
    TableReader table(lines);
    if (table.header_is_an_event())
        lines.fail("no header: this line reads as an event, not as feature names");
    std::uint64_t total = 0;
    for (Words row = table.next_row(); !row.empty(); row = table.next_row()) {
        events.frequencies.push_back(table.integer("frequency", row[0], 1));
        total += events.frequencies.back();
        if (total > max_count)
            lines.fail(fmt::format("the frequencies sum to over the limit of {}", max_count));
        table.add_row(row.subspan(1));
    }
    if (table.rows < 2) lines.fail(fmt::format("fewer than 2 events: found {}", table.rows));
    events.columns = std::move(table.columns);
    return events;
}

Candidates read_candidates(const std::filesystem::path& path, std::size_t event_count, const Warn& warn) {
    LineReader lines(path, warn);
    const bool any = lines.next();
    Candidates candidates{.place = lines.place()};
    if (!any) return candidates;
    TableReader table(lines);
    for (Words row = table.next_row(); !row.empty(); row = table.next_row()) {
        if (table.rows == event_count)
            lines.fail(fmt::format("surplus row: there are {} events", event_count));
        table.add_row(row);
    }
    if (table.rows < event_count) {
        lines.fail(fmt::format("too few rows: expected {}, found {}", event_count, table.rows));
    }
    candidates.columns = std::move(table.columns);
    for (Column& column : candidates.columns) column.values = {};
    return candidates;
}

}  // namespace claret::maxent
