#pragma once

#include "model/settings.hpp"
#include "rules/weight_table.hpp"
#include "search/database.hpp"
#include "support/lazy.hpp"

namespace claret {

/// The inside of a Model: views of its sections. The large ones are opened, and so verified, only when
/// needed.
struct ModelParts {
    explicit ModelParts(Sections all)
        : sections(std::move(all)),
          settings(Settings::read(sections)),
          columns(columns_of(settings.schema)),
          partitions(sections, columns),
          store(sections) {}

    const Database& database() const {
        return database_.get(sections, settings.schema, partitions, settings.labels.sets.size());
    }
    /// Only under the weighted rule.
    const WeightTable& weights() const {
        return weights_.get(sections, partitions, settings.labels.classes.size(), settings.signature_weight);
    }

    const Sections sections;
    const Settings settings;
    const Columns columns;
    const Partitions partitions;
    const PatternStore store;

private:
    Lazy<Database> database_;
    Lazy<WeightTable> weights_;
};

}  // namespace claret
