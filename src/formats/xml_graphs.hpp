#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/draft.hpp"
#include "support/input.hpp"

namespace claret {

/// The graphs of one GraphML or GXL file.
struct XmlGraphs {
    std::vector<Draft> drafts;
    /// Kept for the caller to pass on, since files are read side by side.
    std::vector<std::string> warnings;
};

/// `start` has already been taken from `source`.
XmlGraphs read_xml_graphs(TextSource& source, std::string start, const ReadOptions& options);

struct ListEntry {
    std::filesystem::path path;
    /// Absent where the class is to come from the graph itself.
    std::optional<std::string> label;
};

std::vector<ListEntry> read_cxl(const std::filesystem::path& list, const ReadOptions& options);

}  // namespace claret
