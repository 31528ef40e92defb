#include "formats/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "claret/error.hpp"
#include "formats/values.hpp"
#include "pattern/special_attributes.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

using Look = Draft::Cell::Look;

template <class Set>
void set_typed_values(Draft::Columns& columns, const std::map<std::string, bool, std::less<>>& kinds,
                      const Set& set) {
    for (auto& [name, cells] : columns) {
        const bool numeric = kinds.at(name);
        for (Draft::Cell& cell : std::exchange(cells, {})) {
            if (cell.look == Look::category && cell.declared == Declared::boolean) {
                set(cell.owner, name, cell.number != 0);
            } else if (cell.look == Look::category || !numeric) {
                if (cell.look != Look::not_finite || cell.declared != Declared::number)
                    set(cell.owner, name, std::move(cell.text));
            } else if (cell.look == Look::whole_number || cell.look == Look::fraction) {
                set(cell.owner, name, cell.number);
            }
        }
    }
    columns.clear();
}

/// The evidence on one attribute's type, over all the data.
struct Tally {
    void add(const Draft& draft, const Draft::Cell& cell) {
        const bool is_text = cell.declared == Declared::text;
        has_category |= cell.look == Look::category;
        declared_number |= cell.declared == Declared::number;
        if (cell.look == Look::whole_number || cell.look == Look::fraction) {
            ++numbers;
            numbers_outside_text |= !is_text;
            fraction_in_text |= is_text && cell.look == Look::fraction;
            leading_zero |= cell.look == Look::whole_number && cell.number != 0 && cell.text.starts_with('0');
        } else if (cell.look == Look::word || cell.look == Look::lost) {
            if (strays++ == 0) first_stray = {&draft, &cell};
            if (cell.look == Look::word) doubt += cell.declared == Declared::number ? 1 : 4;
        }
    }

    bool mostly_numbers() const { return !has_category && numbers >= doubt; }
    /// Nobody writes a measurement as "007".
    bool may_be_measured() const { return fraction_in_text || (numbers > 0 && !leading_zero); }

    std::size_t numbers = 0;
    std::size_t strays = 0;
    /// The numbers that it takes to outweigh the words: a word counts for more where no number was promised.
    std::size_t doubt = 0;
    bool has_category = false;
    bool declared_number = false;
    bool numbers_outside_text = false;
    bool fraction_in_text = false;
    bool leading_zero = false;
    std::pair<const Draft*, const Draft::Cell*> first_stray;
};

using Tallies = std::map<std::string, Tally, std::less<>>;

void add_to_tallies(Tallies& tallies, const Draft& draft, const Draft::Columns& columns) {
    for (const auto& [name, cells] : columns) {
        Tally& tally = tallies[name];
        for (const Draft::Cell& cell : cells) tally.add(draft, cell);
    }
}

void warn_of_strays(const std::string& name, const Tally& tally, bool numeric, const ReadOptions& options) {
    if (tally.strays == 0 || !options.warn || !(numeric || tally.declared_number)) return;
    const auto [draft, cell] = tally.first_stray;
    options.warn(
        numeric
            ? fmt::format(R"({}: attribute "{}" holds numbers, so "{:.200}" is read as missing ({} in all))",
                          draft->origin, name, cell->text, tally.strays)
            : fmt::format(R"({}: attribute "{}" is declared as a number but holds text such as "{:.200}", )"
                          "so it is read as a category",
                          draft->origin, name, cell->text));
}

}  // namespace

Declared declared_by(std::string_view type) {
    if (is_one_of(type, {"int", "integer", "short", "long", "float", "double"})) return Declared::number;
    if (is_one_of(type, {"string", "enum"})) return Declared::text;
    return is_one_of(type, {"bool", "boolean"}) ? Declared::boolean : Declared::nothing;
}

void Draft::add_value(Owner kind, std::uint32_t owner, std::string_view attribute, Declared declared,
                      std::string_view text) {
    Cell cell{owner, declared, Look::category, 0,
              std::string(declared == Declared::verbatim ? text : trimmed(text))};
    if (declared != Declared::verbatim) {
        if (cell.text.empty()) return;
        const std::optional<bool> truth =
            declared == Declared::boolean ? parse_boolean(cell.text) : std::nullopt;
        if (truth) {
            cell.number = *truth ? 1 : 0;
        } else if (const std::optional<double> number = parse_real(cell.text)) {
            const bool whole = !cell.text.contains('.') && *number == std::trunc(*number);
            cell.number = *number;
            cell.look = !std::isfinite(*number) ? Look::not_finite
                        : whole                 ? Look::whole_number
                                                : Look::fraction;
        } else {
            if (declared == Declared::number) refuse_decimal_comma(attribute, cell.text);
            cell.look = cell.text == lost_in_decoding ? Look::lost : Look::word;
        }
    }
    Columns& columns = kind == Owner::part ? part_columns : relation_columns;
    auto column = columns.find(attribute);
    if (column == columns.end()) {
        check_attribute_name(attribute);
        if (columns.size() == max_attributes)
            throw InputError(fmt::format("more than {} attributes, which is the limit", max_attributes));
        column = columns.try_emplace(std::string(attribute)).first;
    }
    column->second.push_back(std::move(cell));
}

Pattern Draft::build(const AttributeKinds& kinds) && {
    try {
        set_typed_values(part_columns, kinds.of_parts,
                         [&](std::uint32_t part, std::string_view attribute, Value value) {
                             builder.set_part_attribute(part, attribute, std::move(value));
                         });
        set_typed_values(relation_columns, kinds.of_relations,
                         [&](std::uint32_t relation, std::string_view attribute, Value value) {
                             builder.set_relation_attribute(relation, attribute, std::move(value));
                         });
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", origin, error.what()));
    }
    Pattern pattern = std::move(builder).build();
    pattern.name = std::move(name);
    pattern.classes = std::move(classes);
    pattern.origin = std::move(origin);
    return pattern;
}

AttributeKinds decide_kinds(std::span<const Draft* const> drafts, const ReadOptions& options) {
    Tallies of_parts, of_relations;
    for (const Draft* draft : drafts) {
        add_to_tallies(of_parts, *draft, draft->part_columns);
        add_to_tallies(of_relations, *draft, draft->relation_columns);
    }
    // Whole numbers declared as text are codes, unless the writer evidently declares its measurements as
    // text.
    const auto is_measured_in_text = [](const auto& entry) {
        return entry.second.fraction_in_text && entry.second.mostly_numbers();
    };
    const bool text_hides_numbers = std::ranges::any_of(of_parts, is_measured_in_text) ||
                                    std::ranges::any_of(of_relations, is_measured_in_text);

    AttributeKinds kinds = options.known_kinds;
    for (const auto& [tallies, decided] :
         {std::pair{&of_parts, &kinds.of_parts}, {&of_relations, &kinds.of_relations}}) {
        for (const auto& [name, tally] : *tallies) {
            const bool coordinate = tallies == &of_parts && is_coordinate(name);
            const bool numeric =
                tally.mostly_numbers() && (tally.declared_number || tally.numbers_outside_text ||
                                           coordinate || (text_hides_numbers && tally.may_be_measured()));
            warn_of_strays(name, tally, decided->try_emplace(name, numeric).first->second, options);
        }
    }
    return kinds;
}

}  // namespace claret
