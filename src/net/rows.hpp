#pragma once

// The training rows at a tree node. Each column is sorted once; nodes inherit the order from their parents,
// and only for the columns that they are asked about.

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/core/noinit_adaptor.hpp>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "net/encode.hpp"
#include "net/leaf_code.hpp"

namespace claret::net {

/// A vector that does not clear new elements.
template <class T>
using Buffer = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

struct Entry {
    std::uint32_t row;   ///< Index into the node's cases.
    std::uint32_t rank;  ///< Index into the column's distinct values.
};

/// Look-ups by row jump about in memory. This starts the one that a later position will make.
template <class T>
void prefetch_row(const T* by_row, std::span<const Entry> entries, std::size_t position) {
    __builtin_prefetch(by_row + entries[std::min(position + 48, entries.size() - 1)].row);
}

/// The rank of a missing cell, which therefore sorts last.
inline constexpr std::uint32_t missing_rank = std::numeric_limits<std::uint32_t>::max();

struct SortedColumn {
    Buffer<Entry> entries;
    std::vector<double> distinct;
};

SortedColumn sort_column(const Values& values);

/// A test on ranks: rows from `first_rank` to `last_rank` say yes. A missing cell says both, with its weight
/// shared out, or just no if the yes share is 0.
struct Test {
    std::uint32_t column = 0;
    std::uint32_t first_rank = 0;
    std::uint32_t last_rank = 0;
    std::uint32_t next_rank = 0;  ///< For a continuous column, the node's lowest rank that says no.
    double yes_share = 0;
};

/// Like std::call_once, which in glibc makes a system call even when no other thread is waiting.
class Once {
public:
    template <class Work>
    void run(const Work& work) {
        if (done_.load(std::memory_order_acquire)) return;
        const std::lock_guard lock(mutex_);
        if (done_.load(std::memory_order_relaxed)) return;
        work();
        done_.store(true, std::memory_order_release);
    }

private:
    std::atomic<bool> done_ = false;
    std::mutex mutex_;
};

class Partition;

/// Safe to read from several threads.
class Rows {
public:
    /// Every row of the table, with weight 1.
    Rows(const Values& target, const std::vector<SortedColumn>& columns)
        : target_(&target), columns_(&columns) {}
    Rows(Partition& partition, std::size_t side) : partition_(&partition), side_(side) {}

    std::span<const Case> cases();
    std::span<const Entry> sorted_by(std::size_t column);

private:
    const Values* target_ = nullptr;
    const std::vector<SortedColumn>* columns_ = nullptr;
    Once filled_;
    Buffer<Case> cases_;
    Partition* partition_ = nullptr;
    std::size_t side_ = 0;
};

/// The two sides of a test, yes first. Nothing is computed until a side is read.
class Partition {
public:
    Partition(Rows& parent, const Test& test, std::size_t columns)
        : parent_(parent), test_(test), columns_(columns) {}

    Rows& side(std::size_t index) { return sides_[index]; }

private:
    friend class Rows;
    struct DividedColumn {
        Once divided;
        std::array<Buffer<Entry>, 2> sides;
    };

    std::span<const Case> cases(std::size_t side);
    std::span<const Entry> sorted_by(std::size_t side, std::size_t column);
    void divide_cases();
    void divide_column(std::size_t column);

    Rows& parent_;
    Test test_;
    std::size_t columns_;
    std::array<Rows, 2> sides_{Rows(*this, 0), Rows(*this, 1)};
    Once divided_;
    std::array<Buffer<Case>, 2> cases_;
    Buffer<std::uint32_t>
        places_;  // for each of the parent's rows: its new index, then a no bit and a yes bit
    std::vector<DividedColumn> sorted_;
};

}  // namespace claret::net
