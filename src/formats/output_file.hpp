#pragma once

#include <zlib.h>

#include <optional>

#include "support/output.hpp"

namespace claret {

/// A file that is replaced on commit() and gzipped if its name says so, or standard output for "-".
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view text) { gzipped_ ? pack(text, Z_NO_FLUSH) : write_bytes(text); }
    void commit();

private:
    void write_bytes(std::string_view bytes) { file_ ? file_->write(bytes) : write_standard_output(bytes); }
    void pack(std::string_view text, int flush);

    bool gzipped_;
    std::optional<AtomicFile> file_;
    z_stream stream_{};
};

}  // namespace claret
