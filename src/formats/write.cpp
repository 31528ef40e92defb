#include "claret/write.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "claret/error.hpp"
#include "formats/input_files.hpp"
#include "formats/writers.hpp"
#include "support/output.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

/// A file that is replaced on commit() and gzipped if its name says so, or standard output for "-".
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path) : gzipped_(has_gzip_ending(path)) {
        constexpr int gzip_window = MAX_WBITS + 16, memory_level = 8;
        if (path != "-") file_.emplace(path);
        if (gzipped_ && deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, memory_level,
                                     Z_DEFAULT_STRATEGY) != Z_OK)
            throw std::bad_alloc();
    }
    ~OutputFile() {
        if (gzipped_) deflateEnd(&stream_);
    }
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view text) { gzipped_ ? pack(text, Z_NO_FLUSH) : write_bytes(text); }

    void commit() {
        if (gzipped_) pack("", Z_FINISH);
        if (file_) file_->commit();
    }

private:
    void write_bytes(std::string_view bytes) { file_ ? file_->write(bytes) : write_standard_output(bytes); }

    void pack(std::string_view text, int flush) {
        std::array<char, 1U << 16U> packed;
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
        stream_.avail_in = text.size();
        do {
            stream_.next_out = reinterpret_cast<Bytef*>(packed.data());
            stream_.avail_out = packed.size();
            deflate(&stream_, flush);
            write_bytes({packed.data(), packed.size() - stream_.avail_out});
        } while (stream_.avail_out == 0);
    }

    bool gzipped_;
    std::optional<AtomicFile> file_;
    z_stream stream_{};
};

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

ValuesByOwner::ValuesByOwner(const std::vector<Attribute>& attributes) {
    for (std::uint32_t index = 0; index < attributes.size(); ++index) {
        for (const Attribute::Cell& cell : attributes[index].cells)
            entries_.push_back({cell.owner, index, &cell.value});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::owner);
}

std::span<const ValuesByOwner::Entry> ValuesByOwner::of(std::uint32_t owner) const {
    return {std::ranges::lower_bound(entries_, owner, {}, &Entry::owner),
            std::ranges::upper_bound(entries_, owner, {}, &Entry::owner)};
}

std::size_t write_patterns(const PatternSource& patterns, const std::filesystem::path& path,
                           const WriteOptions& options) {
    const std::string ending = path == "-" ? ".jsonl" : format_ending(path);
    if (ending != ".json" && ending != ".jsonl" && ending != ".ndjson" && ending != ".graphml") {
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
