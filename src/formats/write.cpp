#include "claret/write.hpp"

#include <fmt/format.h>

#include <set>

#include "claret/error.hpp"
#include "formats/file_kinds.hpp"
#include "formats/output_file.hpp"
#include "formats/values.hpp"
#include "formats/writers.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

void write_graphml(const PatternSource& patterns, OutputFile& output) {
    GraphmlWriter writer;
    patterns([&](std::span<Pattern> batch) {
        for (const Pattern& pattern : batch) writer.add(pattern);
    });
    writer.finish([&](std::string_view text) { output.write(text); });
}

/// Gives the patterns as node-link JSON, a batch at a time.
void for_each_json_batch(const PatternSource& patterns, const WriteOptions& options,
                         const std::function<void(std::span<std::string>)>& take) {
    std::set<std::string> renamed;
    const auto warn_of_renaming = [&](const Pattern& pattern, const std::vector<Attribute>& attributes,
                                      bool of_parts) {
        for (const Attribute& attribute : attributes) {
            const std::string name = node_link_name(attributes, attribute, of_parts);
            if (name == attribute.name || !renamed.insert(name).second || !options.warn) continue;
            options.warn(
                fmt::format(R"({}: node-link JSON reserves "{}", so that attribute is written as "{}")",
                            pattern.place(), attribute.name, name));
        }
    };
    patterns([&](std::span<Pattern> batch) {
        for (const Pattern& pattern : batch) {
            warn_of_renaming(pattern, pattern.part_attributes(), true);
            warn_of_renaming(pattern, pattern.relation_attributes(), false);
        }
        std::vector<std::string> lines(batch.size());
        parallel_each(batch.size(), [&](std::size_t i) { lines[i] = node_link_json(batch[i]); });
        if (!lines.empty()) take(lines);
    });
}

void write_json_lines(const PatternSource& patterns, const WriteOptions& options, OutputFile& output) {
    for_each_json_batch(patterns, options, [&](std::span<std::string> lines) {
        output.write(fmt::format("{}\n", fmt::join(lines, "\n")));
    });
}

// One pattern is a bare object, which networkx loads as it is, so the first must wait for a second.
void write_json(const PatternSource& patterns, const WriteOptions& options, OutputFile& output) {
    std::string first;
    std::size_t count = 0;
    for_each_json_batch(patterns, options, [&](std::span<std::string> lines) {
        for (std::string& line : lines) {
            if (++count == 2) output.write("[\n" + first);
            if (count > 1) output.write(",\n" + line);
            if (count == 1) first = std::move(line);
        }
    });
    output.write(count == 0 ? "[]\n" : count == 1 ? first + '\n' : "\n]\n");
}

}  // namespace

std::size_t write_patterns(const PatternSource& patterns, const std::filesystem::path& path,
                           const WriteOptions& options) {
    const std::string ending = path == "-" ? ".jsonl" : format_ending(path);
    if (!is_one_of(ending, {".json", ".jsonl", ".ndjson", ".graphml"})) {
        throw UsageError(fmt::format(
            "{}: the output must end in .json, .jsonl or .graphml, with or without .gz", path.string()));
    }
    std::size_t count = 0;
    const PatternSource counted = [&](const PatternSink& sink) {
        patterns([&](std::span<Pattern> batch) {
            sink(batch);
            count += batch.size();
            if (options.progress) options.progress("Converting", count, 0);
        });
    };
    OutputFile output(path);
    if (ending == ".graphml") {
        write_graphml(counted, output);
    } else if (ending == ".json") {
        write_json(counted, options, output);
    } else {
        write_json_lines(counted, options, output);
    }
    output.commit();
    return count;
}

}  // namespace claret
