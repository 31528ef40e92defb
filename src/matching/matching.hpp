#pragma once

#include <array>
#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <span>
#include <vector>

namespace claret {

/// "These learned parts map to these unknown parts." Neither set is empty or repeats a part.
struct Statement {
    std::span<const std::uint32_t> learned;
    std::span<const std::uint32_t> unknown;
};

/// The CLARET-2 matching of one learned and one unknown pattern: a constraint and an evidence matrix over
/// learned parts (rows) and unknown parts (columns), and the rows and columns that must exist.
///
/// The constraint is held as what each row keeps and what each column keeps; a cell is one where both keep
/// it. A statement then costs the same however many parts it leaves unmentioned.
class Matching {
public:
    /// Starts afresh: the constraint all ones, the evidence all zeros.
    void reset(std::size_t learned_parts, std::size_t unknown_parts);

    /// Applies all the statements of a partition if every row and column that must exist would still have a
    /// one. Otherwise returns false and leaves the matching untouched.
    bool join(std::span<const Statement> statements);

    bool constraint(std::uint32_t learned, std::uint32_t unknown) const {
        return sides_[rows].keeps(learned, unknown) && sides_[columns].keeps(unknown, learned);
    }
    bool evidence(std::uint32_t learned, std::uint32_t unknown) const {
        return !evidence_[learned].empty() && evidence_[learned].test(unknown);
    }
    bool maps(std::uint32_t learned, std::uint32_t unknown) const {
        return constraint(learned, unknown) && evidence(learned, unknown);
    }

private:
    enum Axis : std::uint8_t { rows, columns };

    /// A row or a column. It must exist as soon as a statement has restricted it.
    struct Line {
        boost::dynamic_bitset<> kept;  ///< Empty while it keeps everything.
        std::vector<std::uint32_t>
            candidates;  ///< What its first restriction left: all its ones are among these.
        std::vector<std::uint32_t> dependants;  ///< The crossing lines that have it as a candidate.
    };
    struct Side {
        std::vector<Line> lines;
        std::size_t size = 0;

        bool keeps(std::uint32_t line, std::uint32_t crossing) const {
            return lines[line].kept.empty() || lines[line].kept.test(crossing);
        }
    };

    bool would_keep_a_one(Axis axis, std::uint32_t line, std::span<const std::uint32_t> among,
                          std::span<const Statement> statements) const;
    bool would_stay_consistent(Axis axis, const Statement& statement,
                               std::span<const Statement> statements) const;
    void apply(Axis axis, const Statement& statement);

    std::array<Side, 2> sides_;
    std::vector<boost::dynamic_bitset<>> evidence_;  // an empty row is all zeros
    boost::dynamic_bitset<> mask_;
};

}  // namespace claret
