#pragma once

#include "formats/input_files.hpp"

namespace claret {

/// Whether this is the DS_A.txt of a TU data set, which stands for the whole set.
bool is_tu_edge_file(const std::filesystem::path& path);

/// The DS_A.txt, present or not, of the set that a file belongs to by its name. Empty if there is none.
std::filesystem::path tu_edge_file_for(const std::filesystem::path& path);

/// The other files of the set, present or not.
std::vector<std::filesystem::path> tu_companions(const std::filesystem::path& edge_file);

void read_tu(const InputFile& edge_file, const ReadOptions& options, const PatternSink& sink);

}  // namespace claret
