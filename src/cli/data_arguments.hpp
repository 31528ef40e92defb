#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <vector>

#include "claret/read.hpp"

namespace claret::cli {

/// The patterns that a command is to read.
struct DataArguments {
    std::vector<std::filesystem::path> paths;
    ReadOptions options;

    PatternSource source() const { return pattern_files(paths, options); }
};

/// Adds DATA and --class-from, and sends the readers' warnings to standard error. DATA takes all remaining
/// positional arguments, so add any others first. `data` must outlive the parsing.
void add_data_arguments(CLI::App& command, DataArguments& data);

}  // namespace claret::cli
