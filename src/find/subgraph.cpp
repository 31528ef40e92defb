#include "find/subgraph.hpp"

#include <map>
#include <queue>

#include "find/pieces.hpp"
#include "find/verifier.hpp"

namespace claret::find {
namespace {

/// Further symmetries go unused, which only costs time.
constexpr std::int64_t effort_per_symmetry = 300'000, effort_for_symmetries = 50'000'000;

/// Further ones stay in the trunk, because their search recurses once for each.
constexpr std::size_t most_loose_parts = 2'000;

std::vector<std::uint32_t> loose_parts_of(const SearchGraph& graph) {
    std::vector<std::uint32_t> loose;
    for (std::uint32_t part = 0; part < graph.size() && loose.size() < most_loose_parts; ++part) {
        if (std::ranges::all_of(graph.links(part), [&](const Link& link) { return link.to == part; }))
            loose.push_back(part);
    }
    return loose;
}

}  // namespace

Subgraph::Subgraph(const SearchGraph& learned, const SharedColumns& columns, const ChainNeeds& needs)
    : learned_(learned), needs_(needs) {
    choose_order(columns);
    break_symmetries(columns);
}

/// Next in the trunk comes the part with the most placed neighbours, then the largest piece, the rarest
/// label and the most links.
void Subgraph::choose_order(const SharedColumns& columns) {
    std::map<std::uint64_t, int> label_counts;
    const auto label_count = [&](std::uint32_t part) -> int& {
        return label_counts[label_of(learned_.part(part), columns.of_parts)];
    };
    for (std::uint32_t part = 0; part < learned_.size(); ++part) ++label_count(part);
    const Pieces pieces(learned_);
    // With twigs left for later, one piece's trunk would take the parts that another's twigs need.
    const bool has_several_trunks = pieces.parts.size() > 1 && pieces.parts[1].size() > 1;
    const std::vector<bool> is_twig =
        has_several_trunks ? std::vector<bool>(learned_.size()) : twig_parts(learned_);
    std::vector<int> placed_neighbours(learned_.size());
    std::vector<std::uint32_t> step_of(learned_.size(), no_part);
    std::priority_queue<std::tuple<bool, int, std::uint32_t, int, std::size_t, std::uint32_t>> waiting;
    const auto offer = [&](std::uint32_t part) {
        waiting.emplace(!is_twig[part], placed_neighbours[part], ~pieces.piece_of[part], -label_count(part),
                        learned_.links(part).size(), ~part);
    };
    const std::vector<std::uint32_t> loose = loose_parts_of(learned_);
    for (std::uint32_t part = 0; part < learned_.size(); ++part) {
        if (!std::ranges::binary_search(loose, part)) offer(part);
    }
    std::vector<std::uint32_t> trunk_parts;
    while (!waiting.empty()) {
        const std::uint32_t part = ~std::get<5>(waiting.top());
        waiting.pop();
        if (step_of[part] != no_part) continue;
        Step step{.part = part, .loop = learned_.link(part, part)};
        for (const Link& link : learned_.links(part)) {
            if (step_of[link.to] == no_part) {
                ++placed_neighbours[link.to];
                offer(link.to);
            } else {
                step.parent = step_of[link.to];
                step.from_parent = &learned_.reverse(link);
            }
        }
        step_of[part] = steps_.size();
        if (!is_twig[part]) {
            trunk_.push_back(steps_.size());
            trunk_parts.push_back(part);
        }
        steps_.push_back(step);
    }
    first_loose_ = steps_.size();
    for (const std::uint32_t part : loose)
        steps_.push_back({.part = part, .loop = learned_.link(part, part)});
    skeleton_ = skeleton_of(learned_, trunk_parts, [&](std::uint32_t part) { return step_of[part]; });
    trunk_has_ends_ =
        std::ranges::any_of(trunk_, [&](std::size_t i) { return out_degree(i, *skeleton_) < 2; });
}

/// If a symmetry holds the steps before i still and takes i to j, every set of parts has a mapping with j
/// above i.
void Subgraph::break_symmetries(const SharedColumns& columns) {
    const ChainCounts chains(learned_, columns);
    ExactScene itself(learned_);
    std::vector<std::uint32_t> above(steps_.size(), no_part);
    std::int64_t effort_left = first_loose_ > most_twig_parts ? 0 : effort_for_symmetries;
    for (std::size_t j = 1; j < first_loose_; ++j) {
        for (std::size_t i = j; effort_left > 0 && above[j] == no_part && i-- > 0;) {
            if (chains.marks()[steps_[i].part] != chains.marks()[steps_[j].part]) continue;
            Images pins(i + 1, steps_[j].part);
            for (std::size_t earlier = 0; earlier < i; ++earlier) pins[earlier] = steps_[earlier].part;
            Effort effort(effort_per_symmetry);
            Verifier verifier(*this, itself, chains, 0, effort, std::move(pins));
            verifier.run();
            effort_left -= effort_per_symmetry - effort.left();
            if (!verifier.found().empty()) above[j] = i;
        }
    }
    for (std::size_t j = steps_.size(); j-- > 0;) {
        steps_[j].above = above[j];
        if (above[j] == no_part || above[j] < trunk_.size() || steps_[above[j]].parent != steps_[j].parent)
            continue;
        steps_[above[j]].siblings_above = steps_[j].siblings_above + 1;
    }
}

void Subgraph::find_in(ExactScene& scene, const ChainCounts& chains, std::uint32_t index, std::size_t limit,
                       Effort& effort, Places& places) const {
    const auto has_a_candidate = [&](std::size_t i) {
        return std::ranges::any_of(
            scene.parts, [&](std::uint32_t at) { return needs_.met_at(steps_[i].part, chains, at); });
    };
    if (!std::ranges::all_of(trunk_, has_a_candidate)) return;
    Verifier verifier(*this, scene, chains, limit - places.list.size(), effort);
    verifier.run();
    places.truncated |= verifier.was_cut_short();
    for (const std::size_t row : verifier.found()) places.add(index, 1, verifier.mapping(row));
}

}  // namespace claret::find
