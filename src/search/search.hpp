#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "search/database.hpp"

namespace claret {

struct SearchScope {
    /// Learned patterns to pass over, sorted.
    std::span<const std::uint32_t> left_out{};
    /// Considers every pattern, even where the database would make a shortlist.
    bool everyone = false;
    /// The unknown pattern itself, to tell its copies from patterns that merely have its counts.
    const Pattern* pattern = nullptr;
};

/// Scores the learned patterns against one unknown pattern. Counts alone give an upper bound on each p(U, L);
/// the matching then runs only for patterns that their bound cannot rule out. Keep one for each thread.
class Search {
public:
    struct Candidate {
        std::uint32_t pattern;
        bool matched;          ///< Until then, the numbers below are upper bounds.
        bool mere_look_alike;  ///< It has the same counts, but is no copy.
        double shared_mass;
        double pair_mass;
        double log_probability;

        bool has_same_counts() const { return 2 * shared_mass == pair_mass; }
    };
    /// The bonus of a label whose patterns are not wanted at all.
    static constexpr double barred = -std::numeric_limits<double>::infinity();

    /// All arguments must outlive the search.
    void start(const Database& database, const Cost& cost, const Footprint& unknown, SearchScope scope = {});

    /// The best `count` patterns, best first, by log p(U, L) plus the bonus for their label, if bonuses are
    /// given. A pattern with the same counts as the unknown one comes before all others, and a copy of it
    /// first.
    std::vector<Candidate> best(std::size_t count, std::span<const double> label_bonuses = {});

    /// Matches until the rest can move no class's probability by more than `tolerance`.
    void settle_classes(double tolerance);
    /// Matches until the rest can move no pattern's share of p(U, L) by more than `tolerance`.
    void settle_shares(double tolerance);
    /// Matches until the rest can add at most this share to the sum of p(U, L).
    void settle_total(double tolerance);

    /// The log of the sum of p(U, L) over the patterns matched so far. Call a settle function first.
    double log_total() const;
    std::span<const Candidate> candidates() const { return candidates_; }

    /// The matcher, holding its matching with this learned pattern.
    const PairMatcher& rematch(std::uint32_t pattern, const Traced& traced);

private:
    struct Ranked {
        double priority;
        std::uint32_t candidate;

        bool operator<(const Ranked& other) const {
            return priority < other.priority || (priority == other.priority && candidate > other.candidate);
        }
    };
    /// Sums of p(U, L) relative to the best: those of the best pattern's label, and of all others.
    struct Split {
        double same = 0, other = 0;
    };

    void match(Candidate& candidate);
    Ranked ranked(std::uint32_t index, std::span<const double> label_bonuses) const;
    template <class IsSettled>
    void settle(const IsSettled& is_settled);

    const Database* database_ = nullptr;
    const Cost* cost_ = nullptr;
    PairMatcher matcher_;
    std::optional<std::uint32_t> in_matcher_;

    const Pattern* pattern_ = nullptr;
    std::optional<std::uint64_t> digest_;
    std::vector<Candidate> candidates_;
    std::optional<Candidate> top_;
    std::vector<Ranked> queue_;
    std::vector<Overlap> overlaps_;
};

}  // namespace claret
