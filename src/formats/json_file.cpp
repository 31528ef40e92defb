#include "formats/json_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "claret/error.hpp"
#include "formats/file_kinds.hpp"
#include "formats/node_link.hpp"
#include "support/parallel.hpp"

namespace claret {

void JsonFiles::read_file(const InputFile& file) {
    TextSource source(file.path);
    text_ = read_start(source);
    stream(file, source, false);
}

void JsonFiles::read_pipe(const InputFile& file, TextSource& source, std::string start) {
    text_ = std::move(start);
    stream(file, source, true);
}

void JsonFiles::stream(const InputFile& file, TextSource& source, bool is_pipe) {
    constexpr std::size_t batch_bytes = std::size_t{1} << 19U;
    JsonRecords cutter(source.name());
    std::vector<JsonRecord> records;
    std::size_t count = 0;
    const auto queue_records = [&] {
        for (JsonRecord& record : records) {
            waiting_bytes_ += record.text.size();
            waiting_.push_back({std::move(record), &file, ++count});
        }
        records.clear();
    };
    try {
        refuse_unless_json(file.path, text_);
        do {
            cutter.feed(text_, records);
            text_.clear();
            queue_records();
            // A file's first pattern waits, since its name depends on whether it is the only one.
            if (is_pipe || (count != 1 && waiting_bytes_ >= batch_bytes)) flush();
        } while (source.read_more(text_));
        cutter.finish(records);
        queue_records();
        if (cutter.is_blank() && !is_pipe)
            throw InputError(fmt::format("{}: the file is empty", source.name()));
    } catch (const InputError&) {
        queue_records();
        flush();  // a fault in an earlier record is the real cause
        throw;
    }
    if (count == 1 && !is_pipe) waiting_.back().number = 0;
}

void JsonFiles::flush() {
    const std::vector<Waiting> waiting = std::exchange(waiting_, {});
    waiting_bytes_ = 0;
    if (waiting.empty()) return;
    batch_.resize(waiting.size());
    parallel_each(waiting.size(), [&](std::size_t i) {
        const auto& [record, file, number] = waiting[i];
        batch_[i] = parse_node_link(record, display_name(file->path), options_);
        file->complete(batch_[i], number);
    });
    sink_(batch_);
}

}  // namespace claret
