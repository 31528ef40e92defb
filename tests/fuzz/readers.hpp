#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace claret::test {

/// Gives any bytes to the reader of that name, by way of files in `folder`, and uses what it read.
/// A form feed separates the files of a reader that takes several. Returns false if the input was refused.
/// An exception is a fault.
bool try_reader(std::string_view name, std::string_view bytes, const std::filesystem::path& folder);

/// A model file with its length and checksums made right, whatever else has happened to it.
std::string with_right_checksums(std::string model);

}  // namespace claret::test
