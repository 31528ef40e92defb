#include "support/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "claret/error.hpp"

namespace claret {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const fs::path& target) : target_(target) {
    std::error_code absent;
    const fs::file_status status = fs::status(target, absent);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        file_ = std::fopen(target.c_str(), "wbe");
        if (file_ == nullptr) fail();
        return;
    }
    if (fs::is_symlink(target, absent)) target_ = fs::weakly_canonical(target);
    // Only a trial: the file is made at the first write, so that a kill during long work leaves nothing
    // behind.
    open_temporary();
    std::fclose(std::exchange(file_, nullptr));
    unlink(std::exchange(temporary_, {}).c_str());
}

void AtomicFile::open_temporary() {
    const fs::path name = target_.parent_path() / fmt::format(".claret-{:08x}.tmp", std::random_device{}());
    file_ = std::fopen(name.c_str(), "wbxe");
    if (file_ == nullptr) fail();
    temporary_ = name;
    std::error_code absent;
    const fs::file_status status = fs::status(target_, absent);
    if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), absent);
}

AtomicFile::~AtomicFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    if (file_ == nullptr) open_temporary();
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void AtomicFile::commit() {
    if (file_ == nullptr) open_temporary();
    if (std::fflush(file_) != 0 || (!temporary_.empty() && fsync(fileno(file_)) != 0)) fail();
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    temporary_.clear();
}

void AtomicFile::fail() const {
    throw InputError(fmt::format("{}: cannot write: {}", target_.string(), std::strerror(errno)));
}

// The writer before us replaces the file that we waited for, so we go on to wait for the new one.
FileTurn::FileTurn(const fs::path& path) {
    struct stat held {
    }, current{};
    do {
        close(descriptor_);
        descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
        if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &held) != 0 ||
            stat(path.c_str(), &current) != 0) {
            const std::string cause = std::strerror(errno);
            close(descriptor_);
            throw InputError(fmt::format("{}: cannot open for an update: {}", path.string(), cause));
        }
    } while (held.st_ino != current.st_ino);
}

FileTurn::~FileTurn() {
    close(descriptor_);
}

void write_file(const fs::path& target, std::string_view bytes) {
    AtomicFile file(target);
    file.write(bytes);
    file.commit();
}

void write_standard_output(std::string_view bytes) {
    if (bytes.empty()) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
        throw InputError(fmt::format("standard output: cannot write: {}", std::strerror(errno)));
    }
}

void refuse_overwriting_input(const fs::path& output, std::span<const fs::path> inputs) {
    for (const auto& input : inputs) {
        std::error_code absent;
        if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, absent)) {
            throw UsageError(fmt::format("{} is an input too; choose another output file", output.string()));
        }
    }
}

}  // namespace claret
