#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

namespace claret {

/// The most text that one file may hold when it has to be read whole, after decompression.
inline constexpr std::size_t max_text_bytes = std::size_t{1} << 30U;

/// How messages name a file: its path, or "standard input" for "-".
std::string display_name(const std::filesystem::path& path);

/// A file, or standard input for "-", as UTF-8: unpacked if gzipped, and without a byte-order mark.
class TextSource {
public:
    explicit TextSource(const std::filesystem::path& path);
    ~TextSource();
    TextSource(const TextSource&) = delete;
    TextSource& operator=(const TextSource&) = delete;

    /// Appends what has arrived, up to about a megabyte, and waits only if nothing has. False at the end.
    bool read_more(std::string& text);
    /// Appends all that is left, up to max_text_bytes.
    void read_rest(std::string& text);
    const std::string& name() const;

private:
    class Decoder;
    std::unique_ptr<Decoder> decoder_;
};

/// The whole text of a TextSource. Throws InputError, with the line, where it is not UTF-8.
std::string read_text(const std::filesystem::path& path);

}  // namespace claret
