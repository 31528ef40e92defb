#pragma once

#include <string>
#include <vector>

#include "model/model_parts.hpp"

namespace claret {

/// Describes the nodes of the trees by the tests on the way from the root.
class ChainWords {
public:
    explicit ChainWords(const ModelParts& model);

    std::string of(std::uint32_t partition) const;

private:
    const ModelParts& model_;
    std::vector<std::uint32_t> parents_;  // 0 for a root
};

}  // namespace claret
