#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "net/csv.hpp"

namespace claret::net {

struct Layout {
    char separator = ',';
    std::size_t header_line = 0;  ///< Records that start above this line are a title.
};

/// Works out from the first records which separator a CSV text uses and where its header is.
Layout find_layout(std::string_view text, std::optional<char> separator);

/// Whether the record is bare separators, as a spreadsheet saves an empty row.
bool is_blank(const Record& record);

}  // namespace claret::net
