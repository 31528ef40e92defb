#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "claret/model.hpp"

namespace claret {

/// A learned part and the part of the scene where it was found, as indices into Pattern::ids().
struct FoundPart {
    std::uint32_t learned;
    std::uint32_t unknown;
};

/// One place where a learned pattern lies inside a larger pattern, the scene.
struct Occurrence {
    std::size_t index = 0;  ///< The learned pattern's position in the model.
    std::shared_ptr<const Pattern> pattern;
    /// The share of the learned parts and relations that is there, each counted by how well it agrees.
    double score = 0;
    std::vector<FoundPart> mapping;  ///< One-to-one, sorted by learned part. Missing parts are left out.
};

struct Findings {
    /// The best first. Exact ones all score 1, and come in the order of the learned patterns.
    std::vector<Occurrence> occurrences;
    /// A limit cut the search short, so that there may be more.
    bool truncated = false;
};

struct FindOptions {
    /// Lists every occurrence as a subgraph, not necessarily induced, once for each learned pattern and set
    /// of parts. The attributes that the learned pattern has must be equal, and positions are ignored.
    bool exact = false;
    /// The most occurrences to list for one scene.
    std::size_t limit = 1'000'000;
    Progress progress{};
};

/// Locates a model's patterns inside larger ones. Copies are cheap, any number of threads may ask at once,
/// and an answer depends on the model and that one scene alone. The first query prepares the learned
/// patterns.
class Finder {
public:
    explicit Finder(const Model& model);

    Findings find(const Pattern& scene, const FindOptions& options = {}) const;
    std::vector<Findings> find(std::span<const Pattern> scenes, const FindOptions& options = {}) const;

private:
    struct Searches;
    std::shared_ptr<const Searches> searches_;
};

}  // namespace claret
