#include "formats/output_file.hpp"

#include <array>

#include "formats/file_kinds.hpp"

namespace claret {

OutputFile::OutputFile(const std::filesystem::path& path) : gzipped_(has_gzip_ending(path)) {
    constexpr int gzip_window = MAX_WBITS + 16, memory_level = 8;
    if (path != "-") file_.emplace(path);
    if (gzipped_ && deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, memory_level,
                                 Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
}

OutputFile::~OutputFile() {
    if (gzipped_) deflateEnd(&stream_);
}

void OutputFile::commit() {
    if (gzipped_) pack("", Z_FINISH);
    if (file_) file_->commit();
}

void OutputFile::pack(std::string_view text, int flush) {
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

}  // namespace claret
