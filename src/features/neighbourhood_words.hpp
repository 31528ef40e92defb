#pragma once

#include <map>
#include <string>
#include <vector>

#include "features/wording.hpp"
#include "partition/signatures.hpp"

namespace claret {

/// The signatures of one pattern's parts, and what they stand for in words.
class NeighbourhoodWords {
public:
    /// The pattern and the schema must outlive this.
    NeighbourhoodWords(const Pattern& pattern, const Schema& schema, int depths);

    std::span<const std::uint64_t> signatures(int depth) const { return signatures_[depth]; }

    /// The part and its surroundings as a tree, as far towards `depth` as fits on a line, and then what they
    /// all share. Parts with the same signature get the same words.
    std::string of(std::uint32_t part, int depth);

private:
    struct Link {
        std::uint32_t arc, neighbour;
        Heading heading;
    };
    /// Links that look the same from a part, to some depth.
    struct Branch {
        Link link;
        std::size_t count;
    };
    /// The values that all parts of a neighbourhood have, and all its relations. NaN where they differ.
    struct Shared {
        std::vector<double> of_parts{}, of_relations{};
    };

    void list_links();
    const Shared& shared_within(std::uint32_t part, int depth);
    /// These leave out what is `shared`.
    std::string label_words(std::uint32_t part, const Shared& shared, bool bracketed) const;
    std::string link_words(std::uint32_t part, const Link& link, const Shared& shared) const;
    const std::vector<Branch>& branches(std::uint32_t part, int depth);
    /// `way_back` is the link over which the part was reached, which is not followed again.
    void append_branches(std::uint32_t part, int depth, const Link* way_back, const Shared& shared,
                         std::string& words);

    const Graph& graph_;
    const Schema& schema_;
    Chains chains_;
    Signatures hasher_;
    std::vector<std::vector<std::uint64_t>> signatures_;
    std::vector<std::vector<Link>> links_;
    std::map<std::pair<std::uint32_t, int>, std::vector<Branch>> branches_;  // a hub is sorted only once
    std::map<std::pair<std::uint32_t, int>, Shared> shared_;
};

}  // namespace claret
