#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "claret/pattern.hpp"

namespace claret {

/// For each attribute by name: true if it holds numbers, false if it holds categories.
struct AttributeKinds {
    std::map<std::string, bool, std::less<>> of_parts;
    std::map<std::string, bool, std::less<>> of_relations;
};

struct ReadOptions {
    /// The attribute of the graph that holds its class, or a list of classes.
    std::string class_attribute = "class";
    /// Hears of each repair made to the data, such as a stray word among numbers that was read as missing.
    std::function<void(std::string_view message)> warn = nullptr;
    /// XML attributes are typed by their values over all the data, unless they are named here. Give a model's
    /// attributes, so that an unknown pattern reads the same alone as in any batch.
    AttributeKinds known_kinds = {};
};

/// The patterns of files, folders and "-" (standard input), in order. JSON patterns reach the sink as soon as
/// they have been read, so a pipe is answered line by line. Bad input is thrown as InputError.
PatternSource pattern_files(std::vector<std::filesystem::path> paths, ReadOptions options = {});

/// Runs a source to its end.
std::vector<Pattern> all_patterns(const PatternSource& source);

std::vector<Pattern> read_patterns(const std::vector<std::filesystem::path>& paths,
                                   const ReadOptions& options = {});

/// One pattern from its node-link JSON.
Pattern parse_pattern(std::string_view json, const ReadOptions& options = {});

/// `paths`, and the pattern files that they stand for: those in folders and those named in CXL lists.
std::vector<std::filesystem::path> files_behind(const std::vector<std::filesystem::path>& paths);

}  // namespace claret
