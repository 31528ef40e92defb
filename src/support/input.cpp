#include "support/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <string_view>

#include "claret/error.hpp"
#include "support/text.hpp"
#include "support/to_utf8.hpp"

namespace claret {

std::string display_name(const std::filesystem::path& path) {
    return path == "-" ? "standard input" : path.string();
}

// zlib's own gzread waits for a full buffer, which would stall a program that feeds us line by line.
class TextSource::Decoder {
public:
    explicit Decoder(const std::filesystem::path& path)
        : name(display_name(path)),
          descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
        if (descriptor_ < 0) fail(std::strerror(errno));
    }

    ~Decoder() {
        close(descriptor_);
        if (gzipped_) inflateEnd(&stream_);
    }

    bool read_more(std::string& text) {
        if (!started_) start();
        if (plain_.empty() && !unpack()) return false;
        if (utf16_) {
            // What is left is part of a character, whose rest must follow.
            if (!utf16_->convert(plain_, text) || (!plain_.empty() && !unpack()))
                fail("the UTF-16 text is damaged");
        } else {
            text += plain_;
            plain_.clear();
        }
        return true;
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}: {}", name, cause));
    }

    const std::string name;

private:
    static constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;

    void start() {
        started_ = true;
        while (plain_.size() < 3 && !plain_.ends_with('\n') && read_raw(plain_)) continue;
        if (plain_.starts_with("\x1f\x8b")) {
            packed_.swap(plain_);
            gzipped_ = inflateInit2(&stream_, MAX_WBITS + 16) == Z_OK;
            if (!gzipped_) throw std::bad_alloc();
            while (plain_.size() < 3 && unpack()) continue;
        }
        if (plain_.starts_with("\xef\xbb\xbf")) plain_.erase(0, 3);
        if (!plain_.starts_with("\xff\xfe") && !plain_.starts_with("\xfe\xff")) return;
        if (!utf16_.emplace("UTF-16").is_available())
            fail("this system cannot convert UTF-16; save the file as UTF-8");
    }

    bool read_raw(std::string& bytes) {
        ssize_t count = 0;
        do {
            count = read(descriptor_, chunk_.get(), chunk_bytes);
        } while (count < 0 && errno == EINTR);
        if (count < 0) fail(std::strerror(errno));
        bytes.append(chunk_.get(), count);
        return count > 0;
    }

    bool unpack() {
        if (!gzipped_) return read_raw(plain_);
        if (packed_.empty() && !read_raw(packed_)) {
            if (stream_.total_in > 0) fail("the gzip data ends too early");
            return false;
        }
        stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        stream_.avail_in = packed_.size();
        stream_.next_out = reinterpret_cast<Bytef*>(chunk_.get());
        stream_.avail_out = chunk_bytes;
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) fail("the gzip data is damaged");
        plain_.append(chunk_.get(), chunk_bytes - stream_.avail_out);
        packed_.erase(0, packed_.size() - stream_.avail_in);
        if (status == Z_STREAM_END) inflateReset(&stream_);  // a gzip file may hold several members
        return true;
    }

    int descriptor_;
    bool started_ = false;
    bool gzipped_ = false;
    z_stream stream_{};
    std::optional<ToUtf8> utf16_;
    std::string packed_;
    std::string plain_;
    std::unique_ptr<char[]> chunk_ = std::make_unique_for_overwrite<char[]>(chunk_bytes);
};

TextSource::TextSource(const std::filesystem::path& path) : decoder_(std::make_unique<Decoder>(path)) {}

TextSource::~TextSource() = default;

bool TextSource::read_more(std::string& text) {
    return decoder_->read_more(text);
}

void TextSource::read_rest(std::string& text) {
    while (read_more(text)) {
        // Left to double, the text would hold three times the limit on its way past it.
        if (text.size() > max_text_bytes / 4) text.reserve(max_text_bytes + max_text_bytes / 16);
        if (text.size() > max_text_bytes) {
            decoder_->fail(
                fmt::format("more than {} MiB of text, which is the limit", max_text_bytes >> 20U));
        }
    }
}

const std::string& TextSource::name() const {
    return decoder_->name;
}

std::string read_text(const std::filesystem::path& path) {
    TextSource source(path);
    std::string text;
    source.read_rest(text);
    if (const std::size_t valid = utf8_prefix_length(text); valid < text.size()) {
        throw InputError(fmt::format("{}: line {}: the text is not UTF-8; save the file as UTF-8",
                                     source.name(), 1 + std::count(text.data(), text.data() + valid, '\n')));
    }
    return text;
}

}  // namespace claret
