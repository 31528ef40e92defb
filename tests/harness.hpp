#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace claret::test {

std::filesystem::path project_file(std::string_view relative);

/// A file of the public data beside the checkout. Use it through SHARED_OR_SKIP.
std::filesystem::path shared_file(std::string_view relative);

/// Declares `variable` as a path into the public data, or ends the test with a visible note.
#define SHARED_OR_SKIP(variable, relative)                         \
    const auto(variable) = claret::test::shared_file(relative);    \
    if (!std::filesystem::exists(variable)) {                      \
        WARN("SKIPPED: ../shared/" << (relative) << " is absent"); \
        return;                                                    \
    }

/// A folder that is deleted with this object.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::string path(std::string_view name) const { return folder_ / name; }
    /// Writes a file, and any folders above it, and returns its path.
    std::string write(std::string_view name, std::string_view content) const;

private:
    std::filesystem::path folder_;
};

std::string file_bytes(const std::filesystem::path& path);

struct Outcome {
    int status;
    std::string out;
    std::string err;
};

std::string program_path();

/// Runs the claret program with `input` on its standard input.
Outcome run_claret(const std::vector<std::string>& arguments, std::string_view input = "");

}  // namespace claret::test
