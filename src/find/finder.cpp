#include "claret/find.hpp"
#include "find/exact.hpp"
#include "find/tolerant.hpp"
#include "model/model_parts.hpp"
#include "support/parallel.hpp"

namespace claret {

struct Finder::Searches {
    struct SearchGraphs {
        explicit SearchGraphs(const Model& model) : list(model.size()) {
            parallel_each(list.size(), [&](std::size_t index) {
                list[index] = find::SearchGraph(model.pattern(index), model.parts().settings.schema);
            });
        }
        std::vector<find::SearchGraph> list;
    };

    struct Unpacked {
        Unpacked(const Model& model, std::size_t index)
            : pattern(std::make_shared<const Pattern>(model.pattern(index))) {}
        std::shared_ptr<const Pattern> pattern;
    };

    explicit Searches(const Model& learned) : model(learned), unpacked(learned.size()) {}

    Model model;
    Lazy<SearchGraphs> graphs;
    Lazy<find::ExactSearch> exact;
    Lazy<find::TolerantSearch> tolerant;
    std::vector<Lazy<Unpacked>> unpacked;
};

Finder::Finder(const Model& model) : searches_(std::make_shared<const Searches>(model)) {}

Findings Finder::find(const Pattern& scene, const FindOptions& options) const {
    const Model& model = searches_->model;
    const Schema& schema = model.parts().settings.schema;
    const std::vector<find::SearchGraph>& learned = searches_->graphs.get(model).list;
    const find::SearchGraph graph(scene, schema);
    find::Places places =
        options.exact ? searches_->exact.get(learned, schema).find(graph, options.limit, options.progress)
                      : searches_->tolerant.get(learned, model).find(graph, options.progress);

    Findings findings{.occurrences{}, .truncated = places.truncated || places.list.size() > options.limit};
    places.list.resize(std::min(places.list.size(), options.limit));
    findings.occurrences.reserve(places.list.size());
    for (const auto& [index, score, first_image] : places.list) {
        const auto images = std::span(places.images).subspan(first_image, learned[index].size());
        Occurrence occurrence{index, searches_->unpacked[index].get(model, index).pattern, score, {}};
        occurrence.mapping.reserve(images.size());
        for (std::uint32_t part = 0; part < images.size(); ++part) {
            if (images[part] != no_part) occurrence.mapping.push_back({part, images[part]});
        }
        findings.occurrences.push_back(std::move(occurrence));
    }
    return findings;
}

std::vector<Findings> Finder::find(std::span<const Pattern> scenes, const FindOptions& options) const {
    FindOptions each = options;
    if (scenes.size() > 1) each.progress = nullptr;  // it may only be called on this thread
    std::vector<Findings> findings(scenes.size());
    parallel_each(
        scenes.size(), [&](std::size_t i) { findings[i] = find(scenes[i], each); }, options.progress,
        "scenes searched:");
    return findings;
}

}  // namespace claret
