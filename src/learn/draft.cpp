#include "learn/draft.hpp"

#include <fmt/format.h>

#include <set>

#include "claret/error.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace claret {

std::vector<std::uint32_t> ModelDraft::random_patterns(std::size_t count, Purpose purpose) const {
    std::vector<std::uint32_t> order =
        Random(settings.seed, ~static_cast<std::uint64_t>(purpose)).permutation(labels.size());
    order.resize(std::min(count, order.size()));
    return order;
}

std::vector<std::uint32_t> ModelDraft::labels_of(std::span<const std::uint32_t> patterns) const {
    std::vector<std::uint32_t> chosen;
    chosen.reserve(patterns.size());
    for (const std::uint32_t pattern : patterns) chosen.push_back(labels[pattern]);
    return chosen;
}

CountRows ModelDraft::count_rows(const Partitions& partitions,
                                 std::span<const std::uint32_t> patterns) const {
    const PatternStore store(sections);
    CountRows rows(patterns.size());
    const auto count = [&](std::size_t i) {
        rows[i] = counts_of(store.pattern(patterns[i]), settings.schema, partitions);
    };
    parallel_each(rows.size(), count, progress, "counting chains");
    return rows;
}

void Collector::add(const Pattern& pattern) {
    std::vector<std::string> classes = use_classes_ ? pattern.classes : std::vector<std::string>{};
    std::sort(classes.begin(), classes.end());
    classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
    if (std::string& first = classes.empty() ? first_without_class_ : first_with_class_; first.empty()) {
        first = pattern.place();
    }
    if (!first_with_class_.empty() && !first_without_class_.empty()) {
        throw InputError(fmt::format(
            "{}: it has no class, but {} has one; give all patterns a class, or none. A class is the "
            "graph's attribute \"class\", or the name of a folder inside the one that is given",
            first_without_class_, first_with_class_));
    }
    labels_.push_back(label_numbers_.try_emplace(std::move(classes), label_numbers_.size()).first->second);
    store_.add(pattern);
    parts_ += pattern.part_count();
    relations_ += pattern.relations().size();
    arcs_ += boost::num_edges(pattern.graph());
}

void Collector::put_into(ModelDraft& draft) && {
    std::set<std::string> names;
    for (const auto& [classes, label] : label_numbers_) names.insert(classes.begin(), classes.end());
    Labels labels{{names.begin(), names.end()},
                  std::vector<std::vector<std::uint32_t>>(label_numbers_.size())};
    for (const auto& [classes, label] : label_numbers_) {
        for (const std::string& name : classes) {
            labels.sets[label].push_back(std::ranges::lower_bound(labels.classes, name) -
                                         labels.classes.begin());
        }
    }
    draft.settings.labels = std::move(labels);
    draft.settings.parts = parts_;
    draft.settings.relations = relations_;
    draft.settings.cost.valency =
        static_cast<double>(arcs_) / static_cast<double>(std::max<std::size_t>(parts_, 1));
    draft.sections.put("labels", labels_);
    draft.labels = std::move(labels_);
    std::move(store_).put_into(draft.sections);
}

}  // namespace claret
