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
#include "support/text.hpp"

namespace claret {
namespace {

namespace fs = std::filesystem;

constexpr const char* open_files = "/proc/self/fd";

std::string printable_lines(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\n\t"), text.size());
        safe.append(printable(text.substr(0, end))).append(text.substr(end, 1));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return safe;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& target) : target_(target) {
    std::error_code absent;
    const fs::file_status status = fs::status(target, absent);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        file_ = std::fopen(target.c_str(), "wbe");
        if (file_ == nullptr) fail();
        return;
    }
    if (fs::is_symlink(target, absent)) target_ = fs::weakly_canonical(target);
    // Only a trial: the file is made at the first write, after the long work.
    open_temporary();
    std::fclose(std::exchange(file_, nullptr));
    unlink(std::exchange(temporary_, {}).c_str());
}

// Where the file system allows it, the file has no name until commit(), so that even a kill leaves nothing.
void AtomicFile::open_temporary() {
    const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
    const fs::path name = folder / fmt::format(".claret-{:08x}.tmp", std::random_device{}());
    constexpr mode_t readable_and_writable = 0666;
    const int nameless = access(open_files, F_OK) == 0
                             ? open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, readable_and_writable)
                             : -1;
    file_ = nameless >= 0 ? fdopen(nameless, "wb") : std::fopen(name.c_str(), "wbxe");
    if (file_ == nullptr) fail();
    temporary_ = name;
    std::error_code absent;
    const fs::file_status status = fs::status(target_, absent);
    if (fs::exists(status)) fchmod(fileno(file_), static_cast<mode_t>(status.permissions()));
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
    struct stat written = {};
    if (!temporary_.empty() && fstat(fileno(file_), &written) == 0 && written.st_nlink == 0) {
        const std::string nameless = fmt::format("{}/{}", open_files, fileno(file_));
        if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
    }
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    temporary_.clear();
}

void AtomicFile::fail() const {
    throw InputError(fmt::format("{}: cannot write: {}", target_.string(), std::strerror(errno)));
}

// The writer before us replaces the file that we waited for, so we go on to wait for the new one.
FileTurn::FileTurn(const fs::path& path) {
    struct stat held = {}, current = {};
    do {
        close(descriptor_);
        // NFS locks only a file that is open for writing, but a read-only file can be replaced too.
        descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
        if (descriptor_ < 0) descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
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
    // Files and pipes get users' text byte for byte, but a terminal must not obey it.
    std::string safe;
    if (isatty(STDOUT_FILENO) != 0) bytes = safe = printable_lines(bytes);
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
