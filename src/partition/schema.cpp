#include "partition/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "claret/error.hpp"
#include "pattern/special_attributes.hpp"

namespace claret {
namespace {

constexpr std::size_t most_label_numbers = 8;

bool names_attribute(std::string_view given, std::string_view attribute) {
    if (given == "pos" && is_coordinate(attribute)) return true;
    return attribute.starts_with(given) && (attribute.size() == given.size() ||
                                            attribute[given.size()] == '[' || attribute[given.size()] == '.');
}

}  // namespace

UserColumns::UserColumns(std::vector<Column> columns)
    : columns_(std::move(columns)), codes_(columns_.size()) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        for (const std::string& category : columns_[index].categories) {
            codes_[index].try_emplace(category, codes_[index].size());
        }
    }
}

void UserColumns::fill(const Pattern& pattern, const std::vector<Attribute>& attributes, double* rows,
                       std::size_t width) const {
    std::size_t index = 0;
    for (const Attribute& attribute : attributes) {
        while (index < size() && columns_[index].name < attribute.name) ++index;
        if (index == size() || columns_[index].name != attribute.name) continue;
        if (columns_[index].categorical == attribute.is_numeric()) {
            throw_type_conflict(pattern, attribute, "the learned patterns");
        }
        for (const auto& [owner, value] : attribute.cells) {
            double& cell = rows[owner * width + index];
            if (const double* number = std::get_if<double>(&value)) {
                cell = *number + 0.0;  // turns -0 into 0, which has other bits
            } else {
                const auto code = codes_[index].find(category_of(value));
                cell = code == codes_[index].end() ? -1.0 : code->second;
            }
        }
    }
}

void UserColumns::add_categories(const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes) {
        const auto column = std::ranges::lower_bound(columns_, attribute.name, {}, &Column::name);
        if (column == columns_.end() || column->name != attribute.name || attribute.is_numeric()) continue;
        auto& codes = codes_[column - columns_.begin()];
        for (const auto& cell : attribute.cells) {
            const auto [entry, is_new] =
                codes.try_emplace(std::string(category_of(cell.value)), codes.size());
            if (is_new) column->categories.push_back(entry->first);
        }
    }
}

SchemaBuilder::SchemaBuilder(Invariance invariance, std::vector<std::string> ignored)
    : invariance_(invariance), ignored_(std::move(ignored)) {}

void SchemaBuilder::add(const Pattern& pattern) {
    const auto count = [&](Tallies& tallies, const std::vector<Attribute>& attributes) {
        for (const Attribute& attribute : attributes) {
            Tally& tally = tallies[attribute.name];
            tally.cells += attribute.cells.size();
            for (const auto& cell : attribute.cells) {
                if (const double* number = std::get_if<double>(&cell.value)) {
                    tally.whole &= *number == std::floor(*number);
                    if (!tally.whole) break;
                    if (tally.numbers.size() <= most_label_numbers) tally.numbers.insert(*number);
                } else {
                    tally.categories.try_emplace(std::string(category_of(cell.value)),
                                                 tally.categories.size());
                }
            }
        }
    };
    types_.add(pattern);
    part_count_ += pattern.part_count();
    relation_count_ += pattern.relations().size();
    count(parts_, pattern.part_attributes());
    count(relations_, pattern.relation_attributes());
    directed_ |= std::any_of(pattern.relations().begin(), pattern.relations().end(),
                             [](const Relation& relation) { return relation.directed; });
    placement_.read(pattern,
                    {.dimensions = 3, .invariance{}, .lowest_centre{}, .highest_centre{}, .mean_centre{}});
    if (placement_.has_positions) centres_.push_back(placement_.centre);
}

bool SchemaBuilder::is_ignored(std::string_view name) const {
    return std::any_of(ignored_.begin(), ignored_.end(),
                       [&](const auto& given) { return names_attribute(given, name); });
}

int SchemaBuilder::dimensions() const {
    const auto is_axis = [&](std::string_view name) {
        const auto use = types_.of_parts().find(name);
        return use != types_.of_parts().end() && use->second.numeric && !is_ignored(name);
    };
    if (centres_.empty() || !is_axis("x") || !is_axis("y")) return 0;
    return is_axis("z") ? 3 : 2;
}

UserColumns SchemaBuilder::columns_of(const Tallies& tallies, std::size_t owners, int position_axes) const {
    std::vector<Column> columns;
    for (const auto& [name, tally] : tallies) {
        const bool is_position = name.size() == 1 && name[0] >= 'x' && name[0] < 'x' + position_axes;
        if (is_position || is_ignored(name)) continue;
        Column column{.name = name, .categorical = !tally.categories.empty()};
        column.categories.resize(tally.categories.size());
        for (const auto& [category, code] : tally.categories) column.categories[code] = category;
        column.whole = !column.categorical && tally.whole;
        column.gaps = tally.cells < owners;
        // Names of single parts would make every signature unique, and so would measurements.
        column.labelling = column.categorical ? tally.categories.size() <= 100 + tally.cells / 2
                                              : column.whole && tally.numbers.size() <= most_label_numbers;
        columns.push_back(std::move(column));
    }
    return UserColumns(std::move(columns));
}

Schema SchemaBuilder::build() const {
    for (const std::string& given : ignored_) {
        const auto is_named = [&](const auto& entry) { return names_attribute(given, entry.first); };
        if (std::none_of(parts_.begin(), parts_.end(), is_named) &&
            std::none_of(relations_.begin(), relations_.end(), is_named)) {
            throw UsageError(
                fmt::format(R"(cannot ignore "{}": no part or relation has that attribute)", given));
        }
    }
    Space space;
    space.dimensions = dimensions();
    space.invariance = invariance_;
    for (int axis = 0; axis < space.dimensions; ++axis) {
        space.lowest_centre[axis] = space.highest_centre[axis] = centres_.front()[axis];
        for (const Point& centre : centres_) {
            space.lowest_centre[axis] = std::min(space.lowest_centre[axis], centre[axis]);
            space.highest_centre[axis] = std::max(space.highest_centre[axis], centre[axis]);
            space.mean_centre[axis] += centre[axis] / static_cast<double>(centres_.size());
        }
    }
    return {columns_of(parts_, part_count_, space.dimensions), columns_of(relations_, relation_count_, 0),
            space, directed_};
}

}  // namespace claret
