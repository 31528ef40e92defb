#pragma once

#include "claret/read.hpp"
#include "formats/json_records.hpp"

namespace claret {

/// Parses one node-link or pen-stroke object. A pattern without a name is left without one.
Pattern parse_node_link(const JsonRecord& record, std::string_view file_name, const ReadOptions& options);

}  // namespace claret
