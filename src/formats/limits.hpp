#pragma once

#include <cstddef>

// What the readers accept. Each limit is reached within 2 GiB of memory.
namespace claret {

inline constexpr std::size_t max_record_bytes = std::size_t{128} << 20U;
inline constexpr std::size_t max_json_values = 16'000'000;
inline constexpr std::size_t max_xml_bytes = std::size_t{256} << 20U;
/// Start tags, end tags and XML attributes in one file.
inline constexpr std::size_t max_xml_markup = 16'000'000;
/// Values in one XML file, where defaults and lists can stand for more of them than the markup shows.
inline constexpr std::size_t max_xml_values = 8'000'000;
inline constexpr std::size_t max_xml_graphs = 1'000'000;
inline constexpr int max_nesting = 100;
inline constexpr std::size_t max_attribute_name_bytes = 1000;
inline constexpr std::size_t max_tu_line_bytes = std::size_t{1} << 20U;
/// Of one TU file once it is read: 4 bytes for a number of a node or graph or for a label, 8 for a real.
inline constexpr std::size_t max_tu_table_bytes = std::size_t{512} << 20U;
/// Different labels in one TU file.
inline constexpr std::size_t max_tu_labels = 1'000'000;
inline constexpr std::size_t max_tu_graphs = 10'000'000;

}  // namespace claret
