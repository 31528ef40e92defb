#include "report/format.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace claret {
namespace {

std::string joined(const std::vector<std::string>& texts, std::string (*written)(std::string_view)) {
    std::string result;
    for (std::size_t i = 0; i < texts.size(); ++i) result += (i == 0 ? "" : ",") + written(texts[i]);
    return result;
}

}  // namespace

std::string aligned_table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i + 1 < row.size(); ++i)
            widths[i] = std::max(widths[i], printable(row[i]).size());
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += fmt::format("{:<{}}", printable(row[i]), i + 1 < row.size() ? widths[i] + 2 : 0);
        }
        text += '\n';
    }
    return text;
}

std::string csv_row(const std::vector<std::string>& cells) {
    return joined(cells, csv_field) + '\n';
}

std::string json_strings(const std::vector<std::string>& texts) {
    return '[' + joined(texts, json_string) + ']';
}

}  // namespace claret
