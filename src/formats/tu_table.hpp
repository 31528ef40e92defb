#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace claret {

/// One file of a TU data set: lines that all hold the same number of values. An absent file has width 0.
template <class T>
struct TuTable {
    std::filesystem::path path;
    std::size_t width = 0;
    std::vector<T> values = {};

    std::size_t rows() const { return width == 0 ? 0 : values.size() / width; }
    std::span<const T> row(std::size_t index) const { return {values.data() + index * width, width}; }
};

/// Categories, as indices into `words`.
struct TuLabels : TuTable<std::uint32_t> {
    std::vector<std::string> words = {};
    /// Each row holds pairs of a time and a label, filled up with the empty word.
    bool is_history = false;
};

/// Numbers of nodes or graphs, which the file counts from 1 to at most `highest` and the table from 0.
/// `check` sees each row, and may throw an InputError, which gets the file and line.
TuTable<std::uint32_t> read_tu_numbers(const std::filesystem::path& path, std::size_t width,
                                       std::size_t highest, std::string_view what,
                                       const std::function<void(std::span<const std::uint32_t>)>& check = {});

/// Empty if there is no such file. Equal values have equal bytes, and a missing one is NaN.
TuTable<double> read_tu_reals(const std::filesystem::path& path);

/// Empty if there is no such file. 1, +1 and 1.0 are one label.
TuLabels read_tu_labels(const std::filesystem::path& path, bool may_be_history = false);

}  // namespace claret
