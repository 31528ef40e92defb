#include "cases/fields.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

namespace claret::cases {
namespace {

// Wider than trimmed(): the format also counts form feeds and vertical tabs.
std::string_view without_white_space(std::string_view text) {
    const auto is_white = [](char c) { return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r')); };
    while (!text.empty() && is_white(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_white(text.back())) text.remove_suffix(1);
    return text;
}

// from_chars refuses 1e-999 and 1e999 alike, while a stream rounds the first to 0.
bool rounds_to_zero(std::string_view number) {
    std::istringstream stream{std::string(number)};
    stream.imbue(std::locale::classic());
    double value = 1;
    stream >> value;
    return value == 0;
}

// A spreadsheet's "CSV (Macintosh)" ends its lines with CR alone.
char line_end_of(std::string_view text) {
    const std::string_view body = without_white_space(text);
    constexpr auto absent = std::string_view::npos;
    return body.find('\n') == absent && body.find('\r') != absent ? '\r' : '\n';
}

}  // namespace

void split(std::string_view text, char separator, std::vector<std::string_view>& pieces) {
    pieces.clear();
    const char *start = text.data(), *const end = start + text.size();
    while (true) {
        const char* stop = start;
        while (stop != end && *stop != separator) ++stop;  // pieces are too short for memchr to pay
        const std::string_view piece = without_white_space({start, stop});
        pieces.emplace_back(piece.data(), piece.size());
        if (stop == end) return;
        start = stop + 1;
    }
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (end != text.data() + text.size()) return std::nullopt;
    if (error == std::errc::result_out_of_range && rounds_to_zero(text)) return 0.0;
    if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
    return value == 0 ? 0.0 : value;
}

Lines::Lines(std::string_view text, std::string_view source)
    : rest_(text), line_end_(line_end_of(text)), place_{source} {}

bool Lines::next() {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    while (!rest_.empty()) {
        std::string_view line = rest_.substr(0, rest_.find(line_end_));
        rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
        ++place_.line;
        // Files that were joined end to end have marks further down.
        if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
        if (line.starts_with('#')) continue;
        place_.text = line;
        split(line, ',', fields_);
        while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
        if (!fields_.empty()) return true;
    }
    return false;
}

}  // namespace claret::cases
