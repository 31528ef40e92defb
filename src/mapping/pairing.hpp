#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mapping/outline.hpp"

namespace claret {

/// A learned and an unknown part that might be paired, and how much speaks for it.
struct Offer {
    float worth;
    std::uint32_t learned, unknown;

    /// Ties go to the lower parts, so that every sort and heap gives the same order.
    bool operator<(const Offer& other) const {
        if (worth != other.worth) return worth < other.worth;
        return learned != other.learned ? learned > other.learned : unknown > other.unknown;
    }
};

/// A one-to-one mapping in the making.
class Pairing {
public:
    /// The links between a pair's parts and other mapped parts.
    struct Links {
        float kept = 0;    ///< On both sides. One whose labels or directions differ counts in part.
        float broken = 0;  ///< On one side only.
    };

    /// Starts with no pairs. The outlines must outlive all other calls.
    void reset(const Outline& learned, const Outline& unknown);
    void clear() { reset(*learned_, *unknown_); }
    /// Both parts must be free.
    void add(std::uint32_t learned, std::uint32_t unknown);
    void remove(std::uint32_t learned);

    const Outline& learned() const { return *learned_; }
    const Outline& unknown() const { return *unknown_; }
    std::uint32_t size() const { return size_; }
    std::uint32_t unknown_of(std::uint32_t learned) const { return unknown_of_[learned]; }
    std::uint32_t learned_of(std::uint32_t unknown) const { return learned_of_[unknown]; }
    bool are_free(std::uint32_t learned, std::uint32_t unknown) const {
        return (unknown_of_[learned] & learned_of_[unknown]) == no_part;
    }
    bool same_pairs(const Pairing& other) const { return unknown_of_ == other.unknown_of_; }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::uint32_t part = 0; part < unknown_of_.size(); ++part) {
            if (unknown_of_[part] != no_part) visit(part, unknown_of_[part]);
        }
    }

    /// How many mapped neighbours the two parts have together.
    std::uint32_t mapped_neighbours(std::uint32_t learned, std::uint32_t unknown) const {
        return around_learned_[learned] + around_unknown_[unknown];
    }
    /// As they would be if the two were paired. Takes time for the links of the part that has fewer.
    Links links_at(std::uint32_t learned, std::uint32_t unknown) const;
    /// Each link counted once.
    Links all_links() const;
    /// No pairing has more pairs.
    std::uint32_t most_pairs() const { return std::min(learned_->size(), unknown_->size()); }
    /// Whether the two have the same label, and the same links to other pairs.
    bool is_flawless_at(std::uint32_t learned, std::uint32_t unknown) const;
    /// Whether the smaller pattern is mapped wholly, with all its labels and links.
    bool is_flawless() const;

    static float agreement(const Link& one, const Link& other) {
        return one.marks.label == other.marks.label ? 1.0F : 0.6F;
    }

private:
    void count_around(std::uint32_t learned, std::uint32_t unknown, int change);

    const Outline *learned_ = nullptr, *unknown_ = nullptr;
    std::vector<std::uint32_t> unknown_of_, learned_of_, around_learned_, around_unknown_;
    std::uint32_t size_ = 0;
};

}  // namespace claret
