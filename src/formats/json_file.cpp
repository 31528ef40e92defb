#include <fmt/format.h>

#include "claret/error.hpp"
#include "formats/node_link.hpp"
#include "support/input.hpp"
#include "support/parallel.hpp"

namespace claret {

void read_json_file(const std::filesystem::path& path, const ReadOptions& options, const PatternSink& sink) {
    TextSource source(path);
    JsonRecords cutter(source.name());
    const std::string stem = path == "-" ? "input" : (path.extension() == ".gz" ? path.stem() : path).stem();
    std::size_t count = 0;
    std::vector<JsonRecord> records;
    std::vector<Pattern> batch;

    const auto deliver = [&] {
        batch.resize(records.size());
        parallel_each(records.size(), [&](std::size_t i) {
            batch[i] = parse_node_link(records[i], source.name(), options);
            if (batch[i].name.empty()) batch[i].name = fmt::format("{}#{}", stem, count + i + 1);
        });
        count += std::exchange(records, {}).size();
        if (!batch.empty()) sink(batch);
    };
    for (std::string text; source.read_more(text); text.clear()) {
        try {
            cutter.feed(text, records);
        } catch (const InputError&) {
            deliver();  // a fault in an earlier record is the real cause
            throw;
        }
        deliver();
    }
    cutter.finish(records);
    deliver();
}

Pattern parse_pattern(std::string_view json, const ReadOptions& options) {
    const std::string source = "JSON text";
    JsonRecords cutter(source);
    std::vector<JsonRecord> records;
    cutter.feed(json, records);
    cutter.finish(records);
    if (records.size() != 1)
        throw InputError(fmt::format("{}: expected one pattern, found {}", source, records.size()));
    return parse_node_link(records.front(), source, options);
}

}  // namespace claret
