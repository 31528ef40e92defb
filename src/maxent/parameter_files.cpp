#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "maxent/line_reader.hpp"
#include "maxent/options.hpp"
#include "support/text.hpp"

namespace claret::maxent {
namespace {

constexpr std::string_view ignored_word = "IGNORED";

double parameter_on(const LineReader& lines) {
    const std::string_view word = trimmed(lines.line());
    if (word == ignored_word) return 0;
    const bool plus = word.starts_with('+') && !word.starts_with("+-");
    double value = 0;
    const auto [end, error] = std::from_chars(word.begin() + (plus ? 1 : 0), word.end(), value);
    if (error != std::errc{} || end != word.end() || !std::isfinite(value)) {
        lines.fail(fmt::format(
            "{} is neither a finite number nor {}{}", excerpt(word), ignored_word,
            !word.contains(',') ? "" : "; write one number on a line, with a decimal point and no commas"));
    }
    return value;
}

}  // namespace

std::vector<double> read_parameters(const std::filesystem::path& path, std::size_t column_count, Order order,
                                    const Warn& warn) {
    LineReader lines(path, warn);
    std::vector<double> parameters;
    while (lines.next()) {
        if (parameters.size() == column_count) {
            lines.fail(fmt::format("surplus line: there are {} features", column_count));
        }
        parameters.push_back(parameter_on(lines));
    }
    if (parameters.size() < column_count) {
        lines.fail(fmt::format("too few lines: expected {}, found {}", column_count, parameters.size()));
    }
    if (order == Order::right_to_left) std::ranges::reverse(parameters);
    return parameters;
}

std::string parameters_text(const Result& result, Order order) {
    std::vector<std::string> lines;
    lines.reserve(result.features.size());
    for (const FittedFeature& feature : result.features) {
        lines.push_back(feature.active ? fmt::to_string(feature.parameter) : std::string(ignored_word));
    }
    if (order == Order::right_to_left) std::ranges::reverse(lines);
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string named_parameters_text(const Result& result) {
    std::string text = fmt::format("{}\n", result.features.size());
    const bool gis = method_of(result.checkpoint.options) == Method::gis;
    text += gis ? fmt::format("gis\n{:.0f}\n0\n", result.largest_sum) : "iis\n";
    std::string mask;
    for (const FittedFeature& feature : result.features) {
        text += fmt::format("{}\t{}\n", feature.name, feature.parameter);
        mask += feature.active ? '1' : '0';
    }
    std::ranges::reverse(mask);
    return text + mask + '\n';
}

}  // namespace claret::maxent
