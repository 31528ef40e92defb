#include "matching/matching.hpp"

#include <algorithm>

namespace claret {
namespace {

using Parts = std::span<const std::uint32_t>;

/// A statement seen from one axis: `own` are its lines there, `crossing` those on the other axis.
struct Facing {
    Parts own, crossing;

    Facing(int axis, const Statement& statement)
        : own(axis == 0 ? statement.learned : statement.unknown),
          crossing(axis == 0 ? statement.unknown : statement.learned) {}

    bool restricts_own() const { return own.size() <= crossing.size(); }
    bool restricts_crossing() const { return own.size() >= crossing.size(); }
};

bool holds_part(Parts parts, std::uint32_t part) {
    bool found = false;
    for (const std::uint32_t each : parts) found |= each == part;
    return found;
}

bool cell_survives(const Facing& statement, std::uint32_t line, std::uint32_t crossing) {
    const bool in_own = holds_part(statement.own, line),
               in_crossing = holds_part(statement.crossing, crossing);
    return in_own == in_crossing || !(in_own ? statement.restricts_own() : statement.restricts_crossing());
}

}  // namespace

void Matching::reset(std::size_t learned_parts, std::size_t unknown_parts) {
    sides_[rows].size = learned_parts;
    sides_[columns].size = unknown_parts;
    // Nothing is ever shrunk, so that a reused matching does not allocate.
    for (Side& side : sides_) {
        side.lines.resize(std::max(side.lines.size(), side.size));
        for (Line& line : std::span(side.lines).first(side.size)) {
            line.kept.clear();
            line.dependants.clear();
        }
    }
    evidence_.resize(sides_[rows].lines.size());
    for (auto& row : std::span(evidence_).first(learned_parts)) row.clear();
}

bool Matching::would_keep_a_one(Axis axis, std::uint32_t line, Parts among,
                                std::span<const Statement> statements) const {
    for (const std::uint32_t crossing : among) {
        bool survives = sides_[axis].keeps(line, crossing) && sides_[1 - axis].keeps(crossing, line);
        for (const Statement& statement : statements)
            survives = survives && cell_survives({axis, statement}, line, crossing);
        if (survives) return true;
    }
    return false;
}

// Restricting a line can empty only that line, or a crossing line that depended on it.
bool Matching::would_stay_consistent(Axis axis, const Statement& statement,
                                     std::span<const Statement> statements) const {
    const Facing facing(axis, statement);
    if (!facing.restricts_own()) return true;
    const auto other = static_cast<Axis>(1 - axis);
    for (const std::uint32_t line : facing.own) {
        if (!would_keep_a_one(axis, line, facing.crossing, statements)) return false;
        for (const std::uint32_t dependant : sides_[axis].lines[line].dependants) {
            if (!would_keep_a_one(other, dependant, sides_[other].lines[dependant].candidates, statements))
                return false;
        }
    }
    return true;
}

void Matching::apply(Axis axis, const Statement& statement) {
    const Facing facing(axis, statement);
    Side& other = sides_[1 - axis];
    mask_.resize(other.size);
    mask_.reset();
    for (const std::uint32_t crossing : facing.crossing) mask_.set(crossing);

    for (const std::uint32_t index : facing.own) {
        if (axis == rows) {
            evidence_[index].resize(other.size);
            evidence_[index] |= mask_;
        }
        if (!facing.restricts_own()) continue;
        Line& line = sides_[axis].lines[index];
        if (!line.kept.empty()) {
            line.kept &= mask_;
            continue;
        }
        line.kept = mask_;
        line.candidates.assign(facing.crossing.begin(), facing.crossing.end());
        for (const std::uint32_t crossing : facing.crossing)
            other.lines[crossing].dependants.push_back(index);
    }
}

// Ones only ever go, so what is consistent in this matching is consistent in a fresh one too.
bool Matching::join(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
        if (!would_stay_consistent(rows, statement, statements)) return false;
        if (!would_stay_consistent(columns, statement, statements)) return false;
    }
    for (const Statement& statement : statements) {
        apply(rows, statement);
        apply(columns, statement);
    }
    return true;
}

}  // namespace claret
