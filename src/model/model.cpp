#include "claret/model.hpp"

#include "model/model_parts.hpp"
#include "support/output.hpp"

namespace claret {

Model Model::open(const std::filesystem::path& path) {
    return Model(std::make_shared<const ModelParts>(Sections::open(path)));
}

Model Model::from_bytes(std::string_view bytes) {
    return Model(std::make_shared<const ModelParts>(Sections::from_bytes(bytes)));
}

bool Model::is_model_file(const std::filesystem::path& path) {
    return Sections::starts_with_magic(path);
}

void Model::save(const std::filesystem::path& path) const {
    AtomicFile file(path);
    write([&](std::string_view bytes) { file.write(bytes); });
    file.commit();
}

void Model::write(const std::function<void(std::string_view)>& sink) const {
    parts_->sections.write(sink);
}

void Model::verify() const {
    parts_->sections.verify_all();
}

ModelSummary Model::summary() const {
    const Settings& settings = parts_->settings;
    const Partitions& partitions = parts_->partitions;
    return {.patterns = size(),
            .parts = settings.parts,
            .relations = settings.relations,
            .partitions = partitions.size(),
            .trees = partitions.roots().size(),
            .longest_chain = partitions.longest_chain(),
            .signature_depth = partitions.signature_depths() - 1,
            .rule = settings.rule,
            .p0 = settings.cost.p0,
            .relative_cost = settings.cost.relative,
            .ridge = settings.ridge,
            .signature_weight = settings.signature_weight,
            .invariant = settings.schema.space.invariance,
            .held_out = settings.held_out,
            .held_out_accuracy = settings.held_out_accuracy};
}

const std::vector<std::string>& Model::classes() const {
    return parts_->settings.labels.classes;
}

bool Model::has_several_classes_per_pattern() const {
    return parts_->settings.labels.several_per_pattern();
}

AttributeKinds Model::attribute_kinds() const {
    const Schema& schema = parts_->settings.schema;
    AttributeKinds kinds;
    for (const Column& column : schema.parts.columns()) kinds.of_parts[column.name] = !column.categorical;
    for (const Column& column : schema.relations.columns())
        kinds.of_relations[column.name] = !column.categorical;
    for (int axis = 0; axis < schema.space.dimensions; ++axis) kinds.of_parts[{"xyz"[axis]}] = true;
    return kinds;
}

std::size_t Model::size() const {
    return parts_->store.size();
}

Pattern Model::pattern(std::size_t index) const {
    if (index >= size()) throw std::out_of_range("the model has no pattern with that index");
    return parts_->store.pattern(index);
}

std::vector<PartitionCount> Model::counts(const Pattern& pattern) const {
    std::vector<PartitionCount> counts;
    for (const auto [partition, chains] : counts_of(pattern, parts_->settings.schema, parts_->partitions))
        counts.push_back({partition, chains});
    return counts;
}

}  // namespace claret
