#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <vector>

#include "claret/model.hpp"
#include "claret/read.hpp"

namespace claret::cli {

/// The patterns that a command is to read.
struct DataArguments {
    std::vector<std::filesystem::path> paths;
    ReadOptions options;

    PatternSource source() const { return pattern_files(paths, options); }
    /// Reads attributes as numbers or categories as the model has them.
    PatternSource source_for(const Model& model) const {
        ReadOptions as_learned = options;
        as_learned.known_kinds = model.attribute_kinds();
        return model.checking_attributes(pattern_files(paths, as_learned), options.warn);
    }
};

/// Adds DATA and --class-from, and sends the readers' warnings to standard error. DATA takes all remaining
/// positional arguments, so add any others first. `data` must outlive the parsing.
void add_data_arguments(CLI::App& command, DataArguments& data);

}  // namespace claret::cli
