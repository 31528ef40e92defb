#pragma once

#include "learn/draft.hpp"

namespace claret {

/// For each depth, the signatures that get a partition.
using SignatureLists = std::vector<std::vector<std::uint64_t>>;

/// The different signatures of the given patterns, for each depth below `depths`, in order of appearance.
SignatureLists list_signatures(const ModelDraft& draft, std::span<const std::uint32_t> patterns, int depths);

/// Those of a bounded sample, in which patterns that were just added come first.
SignatureLists list_signatures(const ModelDraft& draft, int depths);

}  // namespace claret
