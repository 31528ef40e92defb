#include "claret/update.hpp"

#include <fmt/format.h>

#include <set>

#include "claret/error.hpp"
#include "learn/assemble.hpp"
#include "model/model_parts.hpp"
#include "support/output.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// A model of the collected patterns with the partitions and settings of `earlier`.
Model reassemble(const ModelParts& earlier, Collector collector, std::size_t first_new_pattern,
                 const Progress& progress) {
    ModelDraft draft;
    draft.progress = progress;
    draft.settings = earlier.settings;
    draft.first_new_pattern = first_new_pattern;
    Partitions::copy(earlier.sections, draft.sections);
    std::move(collector).put_into(draft);
    draft.settings.cost = earlier.settings.cost;
    return assemble(std::move(draft),
                    {.rule = earlier.settings.rule, .keep_cost = true, .earlier = &earlier});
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
    source([&](std::span<Pattern> batch) {
        // Measured now, while a fault can still be traced to its file and line.
        parallel_each(batch.size(),
                      [&](std::size_t i) { Chains().measure(batch[i], earlier.settings.schema, 0); });
        for (const Pattern& pattern : batch) collector.add(pattern);
        report(progress, "reading patterns", collector.size() - model.size(), 0);
    });
    return reassemble(earlier, std::move(collector), model.size(), progress);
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
    if (!not_found.empty())
        throw InputError(fmt::format(R"(the model has no pattern named "{}")", *not_found.begin()));
    if (collector.size() == 0) throw InputError("that would remove every pattern of the model");
    return reassemble(model.parts(), std::move(collector), model.size(), progress);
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
        models.push_back(reassemble(model.parts(), std::move(collector), model.size(), progress));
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
