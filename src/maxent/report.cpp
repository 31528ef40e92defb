#include "maxent/report.hpp"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <iterator>
#include <unordered_map>

#include "claret/maxent.hpp"
#include "support/text.hpp"

namespace claret::maxent {
namespace {

struct ReportedNames {
    std::vector<std::string> keys;  // one for each feature, and all different
    std::vector<std::string> added;
    std::vector<std::string> ignored;
};

ReportedNames reported_names(const Result& result, std::string (*escape)(std::string_view)) {
    std::unordered_map<std::string, std::size_t> uses;
    for (const FittedFeature& feature : result.features) uses.emplace(name_as_utf8(feature.name), 0);
    ReportedNames names;
    const std::size_t first_added = result.features.size() - result.added.size();
    for (const FittedFeature& feature : result.features) {
        const std::string name = name_as_utf8(feature.name);
        if (names.keys.size() >= first_added) names.added.push_back(escape(name));
        if (!feature.active) names.ignored.push_back(escape(name));
        std::string key = name;
        if (std::size_t& count = uses[name]; ++count > 1) {
            while (uses.contains(key = fmt::format("{} ({})", name, count))) ++count;
        }
        names.keys.push_back(escape(key));
    }
    return names;
}

}  // namespace

std::string name_as_utf8(const std::string& name) {
    if (utf8_prefix_length(name) == name.size()) return name;
    std::string converted;
    for (const unsigned char byte : name) {
        boost::locale::utf::utf_traits<char>::encode(byte, std::back_inserter(converted));
    }
    return converted;
}

std::string text_report(const Result& result) {
    const ReportedNames names = reported_names(result, printable);
    std::string text = fmt::format("kl: {}\niterations: {}\n", result.kl, result.iterations);
    for (const std::string& name : names.added) text += fmt::format("added: {}\n", name);
    for (const std::string& name : names.ignored) text += fmt::format("ignored: {}\n", name);
    text += "parameters:\n";
    for (std::size_t index = 0; index < names.keys.size(); ++index) {
        text += fmt::format("  {}: {}\n", names.keys[index], result.features[index].parameter);
    }
    return text;
}

std::string json_report(const Result& result) {
    ReportedNames names = reported_names(result, json_string);
    for (std::size_t index = 0; index < names.keys.size(); ++index) {
        names.keys[index] += fmt::format(": {}", result.features[index].parameter);
    }
    return fmt::format(
        R"({{"kl": {}, "iterations": {}, "parameters": {{{}}}, "probabilities": [{}], "added": [{}], )"
        R"("ignored": [{}]}})"
        "\n",
        result.kl, result.iterations, fmt::join(names.keys, ", "), fmt::join(result.probabilities, ", "),
        fmt::join(names.added, ", "), fmt::join(names.ignored, ", "));
}

}  // namespace claret::maxent
