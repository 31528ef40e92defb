#pragma once

#include <cstdint>
#include <unordered_map>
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
        if (!sparse_.empty()) sparse_ = {};
    }

    T& operator()(std::uint32_t learned, std::uint32_t unknown) {
        const std::size_t cell = learned * columns_ + unknown;
        return is_dense_ ? dense_[cell] : sparse_[cell];
    }

    T at(std::uint32_t learned, std::uint32_t unknown) const {
        const std::size_t cell = learned * columns_ + unknown;
        if (is_dense_) return dense_[cell];
        const auto found = sparse_.find(cell);
        return found == sparse_.end() ? T{} : found->second;
    }

private:
    std::size_t columns_ = 0;
    bool is_dense_ = true;
    std::vector<T> dense_;
    std::unordered_map<std::size_t, T> sparse_;
};

}  // namespace claret
