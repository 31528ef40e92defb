#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "claret/pattern.hpp"

namespace claret {

struct ReadOptions {
    /// The attribute of the graph that holds its class, or a list of classes.
    std::string class_attribute = "class";
    /// Hears of each repair made to the data, such as a stray word among numbers that was read as missing.
    std::function<void(std::string_view message)> warn = nullptr;
};

/// The patterns of files, folders and "-" (standard input), in order. Patterns reach the sink as soon as they
/// have been read, so a pipe is answered line by line. Bad input is thrown as InputError.
PatternSource pattern_files(std::vector<std::filesystem::path> paths, ReadOptions options = {});

std::vector<Pattern> read_patterns(const std::vector<std::filesystem::path>& paths,
                                   const ReadOptions& options = {});

/// One pattern from its node-link JSON.
Pattern parse_pattern(std::string_view json, const ReadOptions& options = {});

}  // namespace claret
