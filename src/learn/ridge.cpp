#include "learn/ridge.hpp"

#include <Eigen/Cholesky>

#include "index/count_index.hpp"
#include "support/parallel.hpp"

namespace claret {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// For each group of rows, the sum of its block in the inverse of L L', from L. Group g runs from starts[g]
/// to starts[g + 1]. L's inverse is zero above the diagonal, so a batch of groups needs only the corner below
/// it.
Eigen::VectorXf inverse_block_sums(const Eigen::MatrixXf& lower, std::span<const Eigen::Index> starts) {
    constexpr std::size_t batch = 128;
    const std::size_t groups = starts.size() - 1;
    Eigen::VectorXf sums(groups);
    parallel_each((groups + batch - 1) / batch, [&](std::size_t number) {
        const std::size_t first = number * batch;
        const Eigen::Index rest = lower.rows() - starts[first];
        Eigen::MatrixXf columns = Eigen::MatrixXf::Zero(rest, std::min(batch, groups - first));
        for (Eigen::Index column = 0; column < columns.cols(); ++column) {
            const Eigen::Index start = starts[first + column];
            columns.col(column).segment(start - starts[first], starts[first + column + 1] - start).setOnes();
        }
        lower.bottomRightCorner(rest, rest).triangularView<Eigen::Lower>().solveInPlace(columns);
        sums.segment(first, columns.cols()) = columns.colwise().squaredNorm();
    });
    return sums;
}

using WholeMatrix = Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic>;

/// A column for each of `rows`. They all go through a band of partitions while that part of the index is in
/// the cache.
WholeMatrix shared_with(const CountIndex& index, std::span<const std::vector<Count>> rows,
                        std::size_t indexed) {
    constexpr std::uint32_t band = 2048;
    WholeMatrix shared = WholeMatrix::Zero(indexed, rows.size());
    std::vector<std::span<const Count>> remaining(rows.begin(), rows.end());
    std::vector<std::uint32_t> sums;
    for (std::uint32_t end = band; !std::ranges::all_of(remaining, &std::span<const Count>::empty);
         end += band) {
        for (std::size_t column = 0; column < rows.size(); ++column) {
            std::span<const Count>& counts = remaining[column];
            const std::size_t taken =
                std::ranges::lower_bound(counts, end, {}, &Count::partition) - counts.begin();
            if (taken == 0) continue;
            index.shared_chains(counts.first(taken), sums);
            shared.col(column) += WholeMatrix::Map(sums.data(), indexed, 1);
            counts = counts.subspan(taken);
        }
    }
    return shared;
}

}  // namespace

Eigen::MatrixXf shared_strengths(const CountRows& rows, const Partitions& partitions, std::uint32_t first,
                                 std::uint32_t end) {
    CountRows strengths(rows.size());
    parallel_each(rows.size(), [&](std::size_t i) {
        const auto from = std::ranges::lower_bound(rows[i], first, {}, &Count::partition);
        const auto to = std::ranges::lower_bound(rows[i], end, {}, &Count::partition);
        strengths[i].reserve(to - from);
        for (const auto [partition, chains] : std::span(from, to)) {
            if (partition < partitions.first_signature(0) || !is_unlisted(partition, partitions)) {
                strengths[i].push_back({partition - first, strength(chains)});
            }
        }
    });
    // A slice of the patterns at a time, so that its index stays in the cache and half the pairs can be
    // skipped.
    constexpr std::size_t slice = 512, group = 128;
    Eigen::MatrixXf shared(rows.size(), rows.size());
    for (std::size_t start = 0; start < rows.size(); start += slice) {
        const std::size_t size = std::min(slice, rows.size() - start);
        Sections sections;
        CountIndex::put_into(sections, std::span(strengths).subspan(start, size), end - first);
        const CountIndex index(sections, size, end - first);
        parallel_each((start + size + group - 1) / group, [&](std::size_t number) {
            const std::size_t first_row = number * group, count = std::min(group, start + size - first_row);
            shared.block(start, first_row, size, count) =
                shared_with(index, std::span(strengths).subspan(first_row, count), size).cast<float>();
        });
    }
    shared.triangularView<Eigen::StrictlyUpper>() = shared.transpose();
    return shared;
}

Eigen::MatrixXf normalised(Eigen::MatrixXf shared) {
    const Eigen::VectorXf scales = shared.diagonal().cwiseMax(1).cwiseSqrt().cwiseInverse();
    shared = scales.asDiagonal() * shared * scales.asDiagonal();
    return shared;
}

RidgeFit fit_ridge(Eigen::MatrixXf kernel, double ridge, const Groups& group_labels, const Labels& labels,
                   std::size_t most_held_out) {
    const std::vector<std::uint32_t> pattern_labels = members_of(group_labels);
    const std::size_t size = pattern_labels.size(), classes = labels.classes.size();
    Eigen::MatrixXf targets = Eigen::MatrixXf::Zero(size, classes);
    for (std::size_t pattern = 0; pattern < size; ++pattern) {
        for (const std::uint32_t index : labels.sets[pattern_labels[pattern]]) targets(pattern, index) = 1;
    }
    const Eigen::VectorXf class_sizes = targets.colwise().sum();
    kernel.diagonal().array() += static_cast<float>(ridge);
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>> cholesky(kernel);
    if (cholesky.info() != Eigen::Success) throw std::logic_error("the kernel is not positive definite");
    const RowMajor weights = Eigen::MatrixXf(cholesky.solve(targets));

    RidgeFit fit{{weights.data(), weights.data() + weights.size()}, {classes, {}, {}}};
    const auto held = std::span(group_labels).last(std::min(group_labels.size(), most_held_out));
    std::vector<Eigen::Index> starts(held.size() + 1, kernel.rows());
    for (std::size_t group = held.size(); group-- > 0;)
        starts[group] = starts[group + 1] - std::ssize(held[group]);
    const Eigen::VectorXf block_sums = inverse_block_sums(kernel, starts);
    for (std::size_t group = 0; group < held.size(); ++group) {
        const auto own_targets = targets.middleRows(starts[group], held[group].size());
        const std::uint32_t label = held[group].front(), own_class = labels.sets[label].front();
        if (class_sizes[own_class] == own_targets.col(own_class).sum()) continue;
        // Copies act as one pattern with their mean target and the sum of their weights.
        const Eigen::RowVectorXf scores =
            own_targets.colwise().mean() -
            weights.middleRows(starts[group], held[group].size()).colwise().sum() / block_sums[group];
        fit.held_out.labels.push_back(label);
        fit.held_out.scores.append_range(scores);
    }
    return fit;
}

}  // namespace claret
