#pragma once

#include "model/settings.hpp"
#include "partition/tracer.hpp"
#include "store/pattern_store.hpp"

namespace claret {

/// Each use of a random sample of the patterns draws its own.
enum class Purpose : std::uint8_t { growth, trials, signatures, sum_rule, weights, sizing };

/// A model in the making. Each stage of learning adds to its sections and settings.
struct ModelDraft {
    Sections sections;
    Settings settings;
    std::vector<std::uint32_t> labels;  ///< For each pattern.
    /// Patterns from this one on were just added to an earlier model.
    std::size_t first_new_pattern = std::numeric_limits<std::size_t>::max();
    Progress progress;

    /// Up to `count` different patterns, in a random order that the seed and `purpose` decide.
    std::vector<std::uint32_t> random_patterns(std::size_t count, Purpose purpose) const;
    std::vector<std::uint32_t> labels_of(std::span<const std::uint32_t> patterns) const;
    CountRows count_rows(const Partitions& partitions, std::span<const std::uint32_t> patterns) const;
};

/// Gathers the patterns of a model, packed, and numbers their classes.
class Collector {
public:
    /// `use_classes`: whether to keep the patterns' classes at all.
    explicit Collector(bool use_classes) : use_classes_(use_classes) {}

    /// Throws InputError if some patterns have a class and others none.
    void add(const Pattern& pattern);
    std::size_t size() const { return labels_.size(); }
    /// Fills in the patterns, their labels and their totals.
    void put_into(ModelDraft& draft) &&;

private:
    bool use_classes_;
    PatternStoreBuilder store_;
    std::map<std::vector<std::string>, std::uint32_t> label_numbers_;
    std::vector<std::uint32_t> labels_;
    std::string first_with_class_, first_without_class_;
    std::size_t parts_ = 0, relations_ = 0, arcs_ = 0;
};

}  // namespace claret
