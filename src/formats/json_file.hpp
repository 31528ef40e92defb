#pragma once

#include <vector>

#include "formats/input_files.hpp"
#include "formats/json_records.hpp"
#include "support/input.hpp"

namespace claret {

/// Streams JSON files to a sink in batches that are parsed on all threads. Small files share a batch.
class JsonFiles {
public:
    JsonFiles(const ReadOptions& options, const PatternSink& sink) : options_(options), sink_(sink) {}

    /// Some patterns may wait for the next file or for flush(), so `file` must stay valid until then.
    void read_file(const InputFile& file);
    /// Gives each pattern to the sink as soon as it has arrived. `start` has already been taken from
    /// `source`.
    void read_pipe(const InputFile& file, TextSource& source, std::string start);
    void flush();

private:
    struct Waiting {
        JsonRecord record;
        const InputFile* file;
        std::size_t number;
    };

    void stream(const InputFile& file, TextSource& source, bool is_pipe);

    const ReadOptions& options_;
    const PatternSink& sink_;
    std::string text_;
    std::vector<Waiting> waiting_;
    std::size_t waiting_bytes_ = 0;
    std::vector<Pattern> batch_;
};

}  // namespace claret
