#include <fmt/format.h>

#include <set>

#include "claret/model.hpp"
#include "model/model_parts.hpp"

namespace claret {
namespace {

/// The attributes of parts, or of relations, that are expected and have not been seen.
class Awaited {
public:
    explicit Awaited(const UserColumns& learned, int axes = 0) {
        for (const Column& column : learned.columns()) {
            if (!column.gaps) names_.insert(column.name);
        }
        for (int axis = 0; axis < axes; ++axis) names_.insert({"xyz"[axis]});
    }

    void see(std::size_t owners, const std::vector<Attribute>& attributes) {
        has_owners_ |= owners > 0;
        for (std::size_t i = 0; i < attributes.size() && !names_.empty(); ++i)
            names_.erase(attributes[i].name);
    }

    void report(std::string_view owner, const std::function<void(std::string_view)>& warn) const {
        if (!has_owners_ || names_.empty()) return;
        constexpr std::ptrdiff_t most_named = 5;
        const auto end = std::ranges::next(names_.begin(), most_named, names_.end());
        warn(fmt::format(R"(the model was learned with "{}"{}, which no {} of these patterns has)",
                         fmt::join(names_.begin(), end, R"(", ")"), end == names_.end() ? "" : " and more",
                         owner));
    }

private:
    std::set<std::string> names_;
    bool has_owners_ = false;
};

}  // namespace

PatternSource Model::patterns() const {
    return [model = *this](const PatternSink& sink) {
        for (std::size_t index = 0; index < model.size(); ++index) {
            Pattern pattern = model.pattern(index);
            sink({&pattern, 1});
        }
    };
}

PatternSource Model::checking_attributes(PatternSource source,
                                         std::function<void(std::string_view)> warn) const {
    return [learned = parts_, source = std::move(source), warn = std::move(warn)](const PatternSink& sink) {
        const Schema& schema = learned->settings.schema;
        Awaited of_parts(schema.parts, schema.space.dimensions), of_relations(schema.relations);
        source([&](std::span<Pattern> batch) {
            for (const Pattern& pattern : batch) {
                of_parts.see(pattern.part_count(), pattern.part_attributes());
                of_relations.see(pattern.relations().size(), pattern.relation_attributes());
            }
            sink(batch);
        });
        of_parts.report("part", warn);
        of_relations.report("relation", warn);
    };
}

}  // namespace claret
