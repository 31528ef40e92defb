#include "claret/update.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "claret/error.hpp"
#include "learn/assemble.hpp"
#include "learn/list_signatures.hpp"
#include "learn/trials.hpp"
#include "model/model_parts.hpp"
#include "support/output.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// The collected patterns, with the partitions and settings of `earlier`.
ModelDraft redraft(const ModelParts& earlier, Collector collector, const Progress& progress) {
    ModelDraft draft;
    draft.progress = progress;
    draft.settings = earlier.settings;
    Partitions::copy(earlier.sections, draft.sections);
    std::move(collector).put_into(draft);
    draft.settings.cost = earlier.settings.cost;
    return draft;
}

std::size_t label_count(const Schema& schema) {
    std::size_t count = 0;
    for (const UserColumns* owners : {&schema.parts, &schema.relations}) {
        for (const Column& column : owners->columns())
            count += column.labelling ? column.categories.size() : 0;
    }
    return count;
}

/// The trees have no tests for new labels, so a model that did without signatures needs them from now on.
Model refit_with_first_signatures(ModelDraft draft) {
    const Choice defaults;
    draft.settings.signature_weight = defaults.signature_weight;
    Partitions::put_signatures(draft.sections, list_signatures(draft, defaults.signature_depths));
    const Rule rule = draft.settings.rule;
    return assemble(std::move(draft), {.rule = rule, .keep_cost = true});
}

/// Lists the signatures anew, since they are how new labels and neighbourhoods get partitions, and fits the
/// rule again.
Model refit(const ModelParts& earlier, ModelDraft draft) {
    const auto signatures = list_signatures(draft, earlier.partitions.signature_depths());
    Partitions::put_signatures(draft.sections, signatures);
    std::vector<std::uint32_t> numbers(earlier.partitions.first_signature(0));
    std::ranges::iota(numbers, 0);
    for (int depth = 0; depth < std::ssize(signatures); ++depth) {
        numbers.push_back(earlier.partitions.first_signature(depth));
        for (const std::uint64_t signature : signatures[depth])
            numbers.push_back(earlier.partitions.signature_partition(depth, signature));
    }
    return assemble(
        std::move(draft),
        {.rule = earlier.settings.rule, .keep_cost = true, .earlier{&earlier, std::move(numbers)}});
}

template <class Keeps>
void collect_learned(const Model& model, Collector& collector, const Progress& progress, const Keeps& keeps) {
    for (std::size_t index = 0; index < model.size(); ++index) {
        report(progress, "copying patterns", index, model.size());
        if (keeps(index)) collector.add(model.pattern(index));
    }
}

}  // namespace

Model add(const Model& model, const PatternSource& source, const Progress& progress) {
    const ModelParts& earlier = model.parts();
    Collector collector(!model.classes().empty());
    collect_learned(model, collector, progress, [](std::size_t) { return true; });
    Schema schema = earlier.settings.schema;
    source([&](std::span<Pattern> batch) {
        // Measured now, while a fault can still be traced to its file and line.
        parallel_each(batch.size(), [&](std::size_t i) { Chains().measure(batch[i], schema, 0); });
        for (const Pattern& pattern : batch) {
            collector.add(pattern);
            schema.parts.add_categories(pattern.part_attributes());
            schema.relations.add_categories(pattern.relation_attributes());
        }
        report(progress, "reading patterns", collector.size() - model.size(), 0);
    });
    ModelDraft draft = redraft(earlier, std::move(collector), progress);
    draft.settings.schema = std::move(schema);
    draft.first_new_pattern = model.size();
    if (earlier.partitions.signature_depths() == 0 &&
        label_count(draft.settings.schema) > label_count(earlier.settings.schema))
        return refit_with_first_signatures(std::move(draft));
    return refit(earlier, std::move(draft));
}

Model remove(const Model& model, std::span<const std::string> names, const Progress& progress) {
    const std::set<std::string_view> unwanted(names.begin(), names.end());
    std::set<std::string_view> not_found = unwanted;
    Collector collector(!model.classes().empty());
    collect_learned(model, collector, progress, [&](std::size_t index) {
        const std::string_view name = model.parts().store.name(index);
        not_found.erase(name);
        return !unwanted.contains(name);
    });
    if (!not_found.empty()) {
        throw InputError(fmt::format(R"(the model has no pattern named "{}"; its first is named "{}")",
                                     *not_found.begin(), model.parts().store.name(0)));
    }
    if (collector.size() == 0) throw InputError("that would remove every pattern of the model");
    return refit(model.parts(), redraft(model.parts(), std::move(collector), progress));
}

std::vector<Model> shards(const Model& model, std::size_t count, const Progress& progress) {
    if (count == 0 || count > model.size())
        throw UsageError(fmt::format("{} patterns cannot make {} shards", model.size(), count));
    std::vector<Model> models;
    models.reserve(count);
    for (std::size_t shard = 0; shard < count; ++shard) {
        Collector collector(false);
        collect_learned(model, collector, progress,
                        [&](std::size_t index) { return index * count / model.size() == shard; });
        models.push_back(
            assemble(redraft(model.parts(), std::move(collector), progress), {.keep_cost = true}));
    }
    return models;
}

Model update_file(const std::filesystem::path& path, const std::function<Model(const Model&)>& change) {
    const FileTurn turn(path);
    Model changed = change(Model::open(path));
    changed.save(path);
    return changed;
}

}  // namespace claret
