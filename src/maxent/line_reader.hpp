#pragma once

#include "claret/maxent.hpp"

namespace claret::maxent {

/// The lines of a file that are neither blank nor comments.
class LineReader {
public:
    LineReader(const std::filesystem::path& path, Warn warn);

    /// Moves to the next such line. At the end it returns false and stays on the file's last line.
    bool next();
    std::string_view line() const { return line_; }
    std::size_t number() const { return number_; }
    /// FILE:LINE
    std::string place() const;
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::string name_;
    std::string text_;
    Warn warn_;
    char line_end_ = '\n';
    std::size_t offset_ = 0;
    std::size_t number_ = 0;
    std::string_view line_;
};

}  // namespace claret::maxent
