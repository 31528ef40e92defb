#pragma once

#include "claret/read.hpp"
#include "formats/json_records.hpp"

namespace claret {

/// A position is never a set of codes, so there digits in quotes are a number.
Value unquoted_if_coordinate(std::string_view name, Value value);

/// Parses one node-link or pen-stroke object. A pattern without a name is left without one.
Pattern parse_node_link(const JsonRecord& record, std::string_view file_name, const ReadOptions& options);

}  // namespace claret
