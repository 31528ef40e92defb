#pragma once

#include "claret/model.hpp"
#include "find/overlay.hpp"

namespace claret::find {

/// Finds learned patterns despite noise: each proposes its likely places, by shape where there are positions
/// and by structure where there are none, and then the proposals compete for the parts of the scene.
class TolerantSearch {
public:
    TolerantSearch(const std::vector<SearchGraph>& learned, const Model& model);

    Places find(const SearchGraph& scene, const Progress& progress) const;

private:
    const std::vector<SearchGraph>& learned_;
    AttributeReach reach_;
    ShapeTolerance tolerance_;
    bool needs_neighbours_;
};

}  // namespace claret::find
