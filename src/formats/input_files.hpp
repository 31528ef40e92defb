#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "claret/read.hpp"

namespace claret {

/// A file to read, and what its place in a folder or a list says about its patterns.
struct InputFile {
    /// The format of a pipe is unknown until it is read.
    enum class Format { json, xml, tu, unknown };

    std::filesystem::path path;
    Format format;
    /// Names the patterns that have no name: the path within the folder that was given, without its ending.
    std::string stem;
    /// The class of the patterns that have none.
    std::string folder_class = {};
    /// The class from a CXL list, which replaces any other.
    std::optional<std::string> listed_class = {};
    /// The CXL list that names it, if any.
    std::filesystem::path list = {};

    /// Fills in the name and class of the file's pattern `number`, which is from 1, or 0 if it is the only
    /// one.
    void complete(Pattern& pattern, std::size_t number) const;
};

/// Replaces folders and CXL lists by the files in them.
std::vector<InputFile> input_files(const std::vector<std::filesystem::path>& paths,
                                   const ReadOptions& options);

}  // namespace claret
