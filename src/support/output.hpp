#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>

namespace claret {

/// A file that replaces `target` on commit(), all at once. Without commit() the target stays as it was.
/// Open it before long work, so that a path that cannot be written fails early.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& target);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view bytes);
    void commit();

private:
    void open_temporary();
    [[noreturn]] void fail() const;

    std::filesystem::path target_;
    std::filesystem::path temporary_;  // empty for a device or pipe, which is written directly
    std::FILE* file_ = nullptr;
};

/// Waits until no other FileTurn, in any process, holds the file that is now at `path`, and then holds it.
class FileTurn {
public:
    explicit FileTurn(const std::filesystem::path& path);
    ~FileTurn();
    FileTurn(const FileTurn&) = delete;
    FileTurn& operator=(const FileTurn&) = delete;

private:
    int descriptor_ = -1;
};

void write_file(const std::filesystem::path& target, std::string_view bytes);

/// Writes to standard output and flushes. Throws InputError when that fails, as on a full disk.
void write_standard_output(std::string_view bytes);

/// Throws UsageError if writing `output` would destroy one of the inputs.
void refuse_overwriting_input(const std::filesystem::path& output,
                              std::span<const std::filesystem::path> inputs);

}  // namespace claret
