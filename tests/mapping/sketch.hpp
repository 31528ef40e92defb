#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "claret/model.hpp"
#include "harness.hpp"
#include "partition/geometry.hpp"
#include "support/random.hpp"

namespace claret::test {

/// A pattern as plain lists, which tests can change and check without the library.
struct Sketch {
    struct Part {
        int origin = -1;  ///< Which part it was at first, or -1 if it is spurious. The matcher never sees it.
        std::string label{};
        std::optional<Point> at{};
        std::optional<double> weight{};
    };
    struct Tie {
        std::uint32_t source, target;
        bool directed = false;
        std::string label{};
    };
    std::vector<Part> parts;
    std::vector<Tie> ties;
    int dimensions = 2;

    explicit Sketch(std::size_t size = 0) : parts(size) {
        for (std::size_t i = 0; i < size; ++i) parts[i].origin = static_cast<int>(i);
    }

    Pattern pattern() const {
        PatternBuilder builder;
        for (std::uint32_t i = 0; i < parts.size(); ++i) {
            const Part& part = parts[builder.add_part(std::to_string(i))];
            if (!part.label.empty()) builder.set_part_attribute(i, "label", part.label);
            if (part.weight) builder.set_part_attribute(i, "weight", *part.weight);
            for (int axis = 0; part.at && axis < dimensions; ++axis)
                builder.set_part_attribute(i, std::string(1, char('x' + axis)), (*part.at)[axis]);
        }
        for (const Tie& tie : ties) {
            const std::uint32_t relation = builder.add_relation(tie.source, tie.target, tie.directed);
            if (!tie.label.empty()) builder.set_relation_attribute(relation, "label", tie.label);
        }
        return std::move(builder).build();
    }

    /// In another order, and without `missing` random parts.
    Sketch shuffled(Random& random, std::size_t missing = 0) const {
        const std::vector<std::uint32_t> place = random.permutation(parts.size());
        Sketch copy(parts.size() - missing);
        copy.dimensions = dimensions;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (place[i] < copy.parts.size()) copy.parts[place[i]] = parts[i];
        }
        for (const std::uint32_t i : random.permutation(ties.size())) {
            Tie tie{place[ties[i].source], place[ties[i].target], ties[i].directed, ties[i].label};
            if (!tie.directed && random.below(2) == 0) std::swap(tie.source, tie.target);
            if (std::max(tie.source, tie.target) < copy.parts.size()) copy.ties.push_back(tie);
        }
        return copy;
    }

    template <class Move>
    Sketch moved(const Move& move) const {
        Sketch copy = *this;
        for (Part& part : copy.parts) {
            if (part.at) part.at = move(*part.at);
        }
        return copy;
    }
};

/// Counts what a mapping gets right. It does no search and uses nothing of the library.
struct Verdict {
    bool is_one_to_one = true;  ///< And sorted, and in range.
    std::size_t pairs = 0;
    std::size_t right = 0;  ///< Pairs of the same origin.
    std::size_t equal = 0;  ///< Pairs whose attributes are equal, positions aside.
    std::size_t unmoved = 0;
    std::size_t confirmed = 0, confirmed_and_right = 0;
    std::size_t ties_kept = 0;  ///< With their labels and directions, each used once.

    Verdict(const Sketch& learned, const Sketch& unknown, const std::vector<PartPair>& mapping) {
        std::map<std::uint32_t, std::uint32_t> learned_of;
        for (const PartPair& pair : mapping) {
            is_one_to_one &= learned_of.emplace(pair.unknown, pair.learned).second &&
                             (pairs == 0 || mapping[pairs - 1].learned < pair.learned);
            count(learned.parts.at(pair.learned), unknown.parts.at(pair.unknown), pair.confirmed);
        }
        const auto key = [](const Sketch::Tie& tie, std::uint32_t source, std::uint32_t target) {
            if (!tie.directed && source > target) std::swap(source, target);
            return std::tuple(source, target, tie.directed && source != target, tie.label);
        };
        std::map<std::tuple<std::uint32_t, std::uint32_t, bool, std::string>, int> unused;
        for (const Sketch::Tie& tie : learned.ties) ++unused[key(tie, tie.source, tie.target)];
        for (const Sketch::Tie& tie : unknown.ties) {
            if (learned_of.contains(tie.source) && learned_of.contains(tie.target))
                ties_kept += unused[key(tie, learned_of[tie.source], learned_of[tie.target])]-- > 0;
        }
    }

private:
    void count(const Sketch::Part& one, const Sketch::Part& other, bool is_confirmed) {
        const bool is_right = one.origin >= 0 && one.origin == other.origin;
        ++pairs;
        right += is_right;
        equal += one.label == other.label && one.weight == other.weight;
        unmoved += one.at && other.at ? length(*one.at - *other.at) == 0 : !one.at && !other.at;
        confirmed += is_confirmed;
        confirmed_and_right += is_confirmed && is_right;
    }
};

inline Model model_of(const Sketch& learned, Invariance invariance = {}) {
    return learn(std::vector{learned.pattern()}, {.invariant = invariance});
}

inline Verdict judge(const Sketch& learned, const Sketch& unknown, Invariance invariance = {}) {
    const Answer answer = model_of(learned, invariance).match(unknown.pattern());
    const Verdict verdict(learned, unknown, answer.matches.at(0).mapping);
    REQUIRE(verdict.is_one_to_one);
    return verdict;
}

inline Point random_point(Random& random, int dimensions = 2) {
    return {random.fraction(), random.fraction(), dimensions == 3 ? random.fraction() : 0};
}

/// A labelled tree with a few rings.
inline Sketch random_molecule(Random& random, std::uint32_t size) {
    Sketch molecule(size);
    for (std::uint32_t part = 0; part < size; ++part) {
        molecule.parts[part].label = std::string(1, "CCCCNO"[random.below(6)]);
        if (part == 0) continue;
        const std::uint32_t parent = part - 1 - random.below(std::min(part, 3U));
        molecule.ties.push_back({parent, part, false, random.below(4) == 0 ? "double" : "single"});
        if (part % 9 == 8) molecule.ties.push_back({part - 6, part, false, "single"});
    }
    return molecule;
}

}  // namespace claret::test
