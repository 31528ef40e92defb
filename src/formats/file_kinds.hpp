#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/input.hpp"

// What a file holds, as far as its name or its first bytes tell.
namespace claret {

enum class FileKind { json, xml_graphs, other_xml, list, tu, other };

bool has_gzip_ending(const std::filesystem::path& path);

/// The ending that tells a file's format, in lower case: ".json" for "a.JSON.gz".
std::string format_ending(const std::filesystem::path& path);

/// "a" for "a.JSON.gz".
std::string without_ending(const std::filesystem::path& path);

FileKind kind_by_name(const std::filesystem::path& path);
FileKind kind_by_start(const std::filesystem::path& path);

/// The text of a source up to and including its first piece that is more than white space.
std::string read_start(TextSource& source);

bool starts_like_xml(std::string_view start);

/// Throws an InputError that says what the file seems to be, unless it may be meant as JSON.
void refuse_unless_json(const std::filesystem::path& path, std::string_view start);

}  // namespace claret
