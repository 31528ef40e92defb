#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "claret/pattern.hpp"
#include "claret/progress.hpp"

namespace claret {

struct WriteOptions {
    /// Hears of each attribute that had to be renamed because the format reserves its name.
    std::function<void(std::string_view message)> warn = nullptr;
    Progress progress = nullptr;
};

/// Writes patterns in the format that the path's ending names: .json, .jsonl or .graphml, each with an
/// optional .gz. "-" is JSON Lines on standard output. The file is replaced only when all went well. Returns
/// the number of patterns.
std::size_t write_patterns(const PatternSource& patterns, const std::filesystem::path& path,
                           const WriteOptions& options = {});

/// One pattern as one line of node-link JSON, without a line end. parse_pattern() reads it back.
std::string node_link_json(const Pattern& pattern);

}  // namespace claret
