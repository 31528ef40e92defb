#pragma once

#include "net/rows.hpp"

namespace claret::net {

struct Moments {
    double weight, sum, squares;
};

/// Rows with equal cells in a sorted column.
struct Run {
    std::uint32_t end;      ///< The position after its last row.
    double weight_through;  ///< Of this run and all before it.
};

/// Memory that one thread reuses from search to search.
struct Workspace {
    Buffer<Run> runs;
    Buffer<Moments> moments;
    Buffer<double> counts;
};

template <class T>
T* with_room(Buffer<T>& buffer, std::size_t size) {
    if (buffer.size() < size) buffer = Buffer<T>(size);
    return buffer.data();
}

/// One column's candidate splits at one node.
struct SplitQuery {
    const Column& target;
    std::uint32_t column;
    bool continuous;
    std::span<const Case> cases;
    std::span<const Entry> sorted;
};

}  // namespace claret::net
