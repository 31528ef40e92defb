#include "net/layout.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "net/numbers.hpp"
#include "net/table.hpp"

namespace claret::net {
namespace {

using Records = std::span<const Record>;

std::vector<Record> first_records(std::string_view text, char separator) {
    constexpr std::size_t enough = 200;
    std::vector<Record> records;
    // Bad quoting only ends the sample: it may come from the wrong separator.
    for_each_record(text, separator, [&](const Record& record) {
        if (!is_blank(record)) records.push_back(record);
        return records.size() < enough;
    });
    return records;
}

std::size_t filled_fields(const Record& record) {
    return std::ranges::count_if(record.fields, [](const auto& field) { return !field.empty(); });
}

std::size_t count_of_width(Records records, std::size_t width) {
    return std::ranges::count(records, width, [](const Record& record) { return record.fields.size(); });
}

// The first record of the commonest width that is as full as any such record.
std::size_t first_full_record(Records records) {
    std::map<std::size_t, std::size_t> counts;
    std::size_t width = 0;
    for (const Record& record : records) {
        if (++counts[record.fields.size()] >= counts[width]) width = record.fields.size();
    }
    const auto fullness = [&](const Record& r) { return r.fields.size() == width ? filled_fields(r) : 0; };
    return std::ranges::max_element(records, {}, fullness) - records.begin();
}

// A header of the wrong width, or with an empty name, must not pass for a title: a row would become the
// header.
bool follows_title(Records title, const Record& header, Records body) {
    const std::size_t width = header.fields.size();
    if (width < 2 || body.empty() || 2 * count_of_width(body, width) <= body.size()) return false;
    bool heads_numbers = false;
    for (std::size_t column = 0; column < filled_fields(header); ++column) {
        const std::string& name = header.fields[column];
        if (is_missing(name) || is_number(name)) return false;
        std::size_t numbers = 0;
        for (const Record& record : body) {
            if (record.fields.size() != width) continue;
            if (record.fields[column] == name) return false;
            numbers += is_number(record.fields[column]);
        }
        heads_numbers |= 2 * numbers > body.size();
    }
    const auto is_lone_cell = [](const Record& record) {
        return filled_fields(record) == 1 && !record.fields[0].empty() && record.fields.size() != 2;
    };
    const bool set_apart = header.line > title.back().line + 1;
    return heads_numbers || set_apart || std::ranges::all_of(title, is_lone_cell);
}

std::size_t find_header(Records records) {
    const std::size_t full = first_full_record(records);
    return full > 0 && follows_title(records.first(full), records[full], records.subspan(full + 1)) ? full
                                                                                                    : 0;
}

}  // namespace

bool is_blank(const Record& record) {
    return std::ranges::all_of(record.fields, &std::string::empty);
}

Layout find_layout(std::string_view text, std::optional<char> separator) {
    Layout best{separator.value_or(',')};
    std::pair<bool, std::size_t> best_fit{false, 0};
    // Ties go to the later one, because commas also occur in names and numbers.
    for (const char candidate : separator ? std::string(1, *separator) : ",;\t") {
        const std::vector<Record> records = first_records(text, candidate);
        if (records.empty()) continue;
        const Records table = Records(records).subspan(find_header(records));
        const std::size_t width = table.front().fields.size();
        if (width == 1 && candidate != best.separator) continue;
        if (const std::pair fit{width > 1, count_of_width(table, width)}; fit >= best_fit) {
            best = {candidate, table.front().line};
            best_fit = fit;
        }
    }
    return best;
}

}  // namespace claret::net
