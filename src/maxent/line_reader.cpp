#include "maxent/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "claret/error.hpp"
#include "support/input.hpp"
#include "support/text.hpp"

namespace claret::maxent {
namespace {

/// Such a line looks like a comment, but was meant as data.
bool starts_with_spreadsheet_error(std::string_view line) {
    constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return std::ranges::any_of(errors, [line](const char* error) { return line.starts_with(error); });
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path, Warn warn)
    : name_(display_name(path)), warn_(std::move(warn)) {
    TextSource(path).read_rest(text_);
    if (!text_.contains('\n')) line_end_ = '\r';
}

bool LineReader::next() {
    while (offset_ < text_.size()) {
        const std::size_t end = std::min(text_.find(line_end_, offset_), text_.size());
        line_ = std::string_view(text_).substr(offset_, end - offset_);
        offset_ = end + 1;
        ++number_;
        if (line_.contains('\0')) fail("this is not text; save the file as UTF-8");
        const std::size_t comment = line_.find('#');
        if (trimmed(line_.substr(0, comment)).empty() && !starts_with_spreadsheet_error(line_)) continue;
        if (comment == std::string_view::npos) return true;
        if (warn_) warn_(place() + ": the whole line is skipped, because it holds '#'");
    }
    return false;
}

std::string LineReader::place() const {
    return fmt::format("{}:{}", name_, std::max<std::size_t>(number_, 1));
}

void LineReader::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", place(), cause));
}

}  // namespace claret::maxent
