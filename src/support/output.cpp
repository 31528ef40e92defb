#include "support/output.hpp"

#include <fmt/format.h>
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
    } else {
        if (fs::is_symlink(target, absent)) target_ = fs::weakly_canonical(target);
        temporary_ = target_.parent_path() / fmt::format(".claret-{:08x}.tmp", std::random_device{}());
        file_ = std::fopen(temporary_.c_str(), "wbxe");
        if (file_ != nullptr && fs::exists(status)) fs::permissions(temporary_, status.permissions(), absent);
    }
    if (file_ == nullptr) fail();
}

AtomicFile::~AtomicFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void AtomicFile::commit() {
    if (std::fflush(file_) != 0 || (!temporary_.empty() && fsync(fileno(file_)) != 0)) fail();
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    temporary_.clear();
}

void AtomicFile::fail() const {
    throw InputError(fmt::format("{}: cannot write: {}", target_.string(), std::strerror(errno)));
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
