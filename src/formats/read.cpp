#include "claret/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "claret/error.hpp"
#include "formats/node_link.hpp"
#include "pattern/attribute_types.hpp"

namespace claret {
namespace {

namespace fs = std::filesystem;

bool is_pattern_file(const fs::path& path) {
    const fs::path name = boost::to_lower_copy(path.filename().string());
    const fs::path extension = (name.extension() == ".gz" ? name.stem() : name).extension();
    return extension == ".json" || extension == ".jsonl" || extension == ".ndjson";
}

void collect_pattern_files(const fs::path& folder, std::vector<fs::path>& files) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with('.')) continue;
        if (entry.is_directory()) {
            collect_pattern_files(entry.path(), files);
        } else if (is_pattern_file(entry.path())) {
            files.push_back(entry.path());
        }
    }
}

std::vector<fs::path> files_at(const fs::path& path) {
    if (!fs::is_directory(path)) return {path};
    std::vector<fs::path> files;
    collect_pattern_files(path, files);
    if (files.empty()) throw InputError(fmt::format("{}: the folder holds no pattern files", path.string()));
    std::sort(files.begin(), files.end());
    return files;
}

}  // namespace

PatternSource pattern_files(std::vector<fs::path> paths, ReadOptions options) {
    return [paths = std::move(paths), options = std::move(options)](const PatternSink& sink) {
        AttributeTypes types;
        const PatternSink checked_sink = [&](std::span<Pattern> batch) {
            for (const Pattern& pattern : batch) types.add(pattern);
            sink(batch);
        };
        for (const fs::path& path : paths) {
            for (const fs::path& file : files_at(path)) read_json_file(file, options, checked_sink);
        }
    };
}

std::vector<Pattern> read_patterns(const std::vector<fs::path>& paths, const ReadOptions& options) {
    std::vector<Pattern> patterns;
    pattern_files(paths, options)([&](std::span<Pattern> batch) {
        std::move(batch.begin(), batch.end(), std::back_inserter(patterns));
    });
    return patterns;
}

}  // namespace claret
