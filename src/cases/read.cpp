#include <fmt/format.h>

#include <algorithm>

#include "cases/fields.hpp"
#include "support/input.hpp"
#include "support/text.hpp"

namespace claret::cases {
namespace {

constexpr std::size_t fields_before_cells = 2;

double number_in(std::string_view piece, std::string_view what, std::string_view field, const Place& place,
                 std::string_view advice = {}) {
    const auto number = parse_number(piece);
    if (number) return *number;
    const std::string cause =
        field.empty() ? "is missing in " + excerpt(trimmed(place.text)) : excerpt(field) + " is not a number";
    place.fail(fmt::format("the {} {}{}", what, cause, advice));
}

double share_in(std::string_view piece, std::string_view what, std::string_view field, const Place& place) {
    const double share = number_in(piece, what, field, place);
    if (!is_share(share)) place.fail(fmt::format("the {} {} is outside [0, 1]", what, excerpt(field)));
    return share;
}

std::string_view second_field(const Lines& lines) {
    return lines.fields().size() > 1 ? lines.fields()[1] : "";
}

class TableParser {
public:
    TableParser(std::string_view text, Table& table) : table_(table), lines_(text, table.source) {}

    void parse() {
        while (lines_.next()) {
            if (lines_.place().text.starts_with('!')) {
                take_header();
            } else {
                take_case();
            }
        }
        if (table_.cases.empty()) Place{table_.source}.fail("the table has no cases");
        settle_events();
    }

private:
    void take_header() {
        const auto& fields = lines_.fields();
        header_ = lines_.place();
        table_.events.assign(fields.begin() + std::min(fields.size(), fields_before_cells), fields.end());
    }

    void take_case() {
        const auto& fields = lines_.fields();
        const Place& place = lines_.place();
        Case item;
        item.line = place.line;
        item.weight = weight();
        split(fields[0], '+', pieces_);
        item.hypotheses.assign(pieces_.begin(), pieces_.end());
        check_names(item.hypotheses, "hypothesis", place);
        cells_.assign(fields.size() - fields_before_cells, Cell());
        for (std::size_t i = 0; i < cells_.size(); ++i) take_cell(fields[fields_before_cells + i], cells_[i]);
        item.cells = cells_;

        if (!table_.cases.empty() && item.cells.size() != table_.cases[0].cells.size()) {
            place.fail(fmt::format("{} has {} cells, but the first case has {}", excerpt(trimmed(place.text)),
                                   item.cells.size(), table_.cases[0].cells.size()));
        }
        // "a;1;0,5" would otherwise pass as the hypothesis "a;1;0" with weight 5.
        if (cells_.empty() && fields[0].find_first_of(";\t") != std::string_view::npos) {
            place.fail(fmt::format("{} has no cells", excerpt(trimmed(place.text))));
        }
        table_.cases.push_back(std::move(item));
    }

    double weight() const {
        const std::string_view field = second_field(lines_);
        const bool may_be_heading = table_.cases.empty() && header_.line == 0 && lines_.fields().size() > 1;
        const double value = number_in(field, "weight", field, lines_.place(),
                                       may_be_heading ? " (a header must start with !, a title with #)" : "");
        if (value < 0) lines_.place().fail(fmt::format("the weight {} is negative", excerpt(field)));
        return value;
    }

    void take_cell(std::string_view field, Cell& cell) {
        // Nearly all cells are 0 or 1, in no order that a branch could foresee.
        if (field.size() == 1 && (field[0] | 1) == '1') {
            cell.confidence = field[0] - '0';
        } else if (field == "-") {
            cell.relevance = 0;
        } else {
            const Place& place = lines_.place();
            split(field, '/', pieces_);
            if (pieces_.size() > 2)
                place.fail(fmt::format("the cell {} has more than one /", excerpt(field)));
            cell.confidence = share_in(pieces_[0], "cell", field, place);
            if (pieces_.size() == 2) cell.relevance = share_in(pieces_[1], "cell", field, place);
        }
    }

    void settle_events() {
        const std::size_t cells = table_.cases[0].cells.size();
        if (table_.events.empty()) {
            for (std::size_t i = 1; i <= cells; ++i) table_.events.push_back(std::to_string(i));
        }
        check_names(table_.events, "event", header_);
        if (table_.events.size() != cells) {
            header_.fail(fmt::format("the header {} names {} events, but the cases have {} cells",
                                     excerpt(trimmed(header_.text)), table_.events.size(), cells));
        }
    }

    Table& table_;
    Lines lines_;
    Place header_;
    std::vector<std::string_view> pieces_;
    std::vector<Cell> cells_;
};

// Not read_text(): names are bytes, in any encoding.
std::string read_bytes(const std::filesystem::path& path) {
    std::string text;
    text.reserve(std::size_t{1} << 24U);  // untouched pages cost nothing, while growing would copy
    TextSource(path).read_rest(text);
    return text;
}

}  // namespace

Table parse_table(std::string_view text, std::string source) {
    Table table{{}, {}, std::move(source)};
    // Bounded, because the lines may be blank.
    table.cases.reserve(std::min<std::size_t>(1 + std::ranges::count(text, '\n'), 1'000'000));
    TableParser(text, table).parse();
    return table;
}

Evidence parse_evidence(std::string_view text, std::string source) {
    Evidence evidence{{}, std::move(source)};
    for (Lines lines(text, evidence.source); lines.next();) {
        const Place& place = lines.place();
        if (lines.fields().size() > 2) {
            place.fail(
                fmt::format("{} has more than two fields (write EVENT,CONFIDENCE, with a decimal point)",
                            excerpt(trimmed(place.text))));
        }
        Observation observation{std::string(lines.fields()[0]), 0, place.line};
        check_names({&observation.event, 1}, "event", place);
        observation.confidence = share_in(second_field(lines), "confidence", second_field(lines), place);
        evidence.observations.push_back(std::move(observation));
    }
    return evidence;
}

Table read_table(const std::filesystem::path& path) {
    return parse_table(read_bytes(path), display_name(path));
}

Evidence read_evidence(const std::filesystem::path& path) {
    return parse_evidence(read_bytes(path), display_name(path));
}

}  // namespace claret::cases
