#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <vector>

namespace claret {

/// A value for each pair of a learned and an unknown part, at first zero. Large patterns store only the pairs
/// used.
template <class T, std::size_t most_dense_cells = std::size_t{1} << 20U>
class PairTable {
public:
    void reset(std::size_t learned_parts, std::size_t unknown_parts) {
        columns_ = unknown_parts;
        is_dense_ = learned_parts * unknown_parts <= most_dense_cells;
        dense_.assign(is_dense_ ? learned_parts * unknown_parts : 0, T{});
        sparse_.assign(is_dense_ ? 0 : learned_parts, {});
    }

    T& operator()(std::uint32_t learned, std::uint32_t unknown) {
        return is_dense_ ? dense_[learned * columns_ + unknown] : sparse_[learned][unknown];
    }

    T at(std::uint32_t learned, std::uint32_t unknown) const {
        if (is_dense_) return dense_[learned * columns_ + unknown];
        const auto found = sparse_[learned].find(unknown);
        return found == sparse_[learned].end() ? T{} : found->second;
    }

private:
    std::size_t columns_ = 0;
    bool is_dense_ = true;
    std::vector<T> dense_;
    std::vector<boost::container::flat_map<std::uint32_t, T>> sparse_;
};

}  // namespace claret
