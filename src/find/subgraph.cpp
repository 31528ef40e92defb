#include "find/subgraph.hpp"

#include <boost/graph/vf2_sub_graph_iso.hpp>
#include <map>
#include <numeric>
#include <queue>

#include "find/equality.hpp"

namespace claret::find {
namespace {

/// VF2 scans the whole graph at each step, so a larger scene is searched one neighbourhood at a time.
constexpr std::uint32_t largest_whole_scene = 200;
constexpr std::int64_t effort_per_search = 1'000'000'000, effort_per_symmetry = 100'000,
                       effort_per_scene_part = 5'000;
/// Beyond these, twigs stay in the trunk and symmetries go unused, which only costs time.
constexpr std::size_t most_twig_parts = 1'000, most_symmetry_tests = 2'000;

/// Vertex i is `parts[i]`, and `vertex_of` is the inverse, or no_part. Boost's graphs cannot be moved.
template <class VertexOf>
std::unique_ptr<Skeleton> skeleton_of(const SearchGraph& graph, const std::vector<std::uint32_t>& parts,
                                      const VertexOf& vertex_of) {
    auto skeleton = std::make_unique<Skeleton>(parts.size());
    for (std::uint32_t low = 0; low < parts.size(); ++low) {
        if (graph.links(parts[low]).size() > parts.size()) {
            for (std::uint32_t high = low + 1; high < parts.size(); ++high) {
                if (const Link* link = graph.link(parts[low], parts[high]))
                    boost::add_edge(low, high, link, *skeleton);
            }
            continue;
        }
        for (const Link& link : graph.links(parts[low])) {
            const std::uint32_t high = vertex_of(link.to);
            if (high > low && high < parts.size()) boost::add_edge(low, high, &link, *skeleton);
        }
    }
    return skeleton;
}

std::unique_ptr<Skeleton> skeleton_of_sorted(const SearchGraph& graph,
                                             const std::vector<std::uint32_t>& parts) {
    return skeleton_of(graph, parts, [&](std::uint32_t part) -> std::uint32_t {
        const auto found = std::ranges::lower_bound(parts, part);
        return found != parts.end() && *found == part ? found - parts.begin() : no_part;
    });
}

/// The parts that go when those with a single neighbour are cut off, again and again. What stays are the
/// rings, the paths between them, and the middle of each tree.
std::vector<bool> twig_parts(const SearchGraph& graph) {
    std::vector<bool> is_twig(graph.size());
    std::vector<std::uint32_t> links_left(graph.size()), ends;
    for (std::uint32_t part = 0; part < graph.size(); ++part) {
        links_left[part] = graph.links(part).size() + (graph.link(part, part) != nullptr ? 1 : 0);
        if (links_left[part] == 1) ends.push_back(part);
    }
    for (std::size_t i = 0; i < std::min(ends.size(), most_twig_parts); ++i) {
        if (links_left[ends[i]] != 1) continue;
        is_twig[ends[i]] = true;
        for (const Link& link : graph.links(ends[i])) {
            if (!is_twig[link.to] && --links_left[link.to] == 1) ends.push_back(link.to);
        }
    }
    return is_twig;
}

void sort_distinct(std::vector<std::uint32_t>& parts) {
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
}

}  // namespace

ExactScene::ExactScene(const SearchGraph& scene) : graph(scene), parts(scene.size()), used(scene.size()) {
    std::iota(parts.begin(), parts.end(), 0);
}

const ExactScene::Region& ExactScene::region(bool with_twigs) {
    Region& region = regions_[with_twigs ? 1 : 0];
    if (region.skeleton) return region;
    region.parts = parts;
    if (!with_twigs) {
        const std::vector<bool> is_twig = twig_parts(graph);
        std::erase_if(region.parts, [&](std::uint32_t part) { return is_twig[part]; });
    }
    region.skeleton = skeleton_of_sorted(graph, region.parts);
    return region;
}

/// The search for one learned pattern in one scene.
class Subgraph::Verifier {
public:
    /// The first steps are tried only at their `pins`.
    Verifier(const Subgraph& subgraph, ExactScene& scene, const ChainCounts& chains, std::size_t room,
             std::int64_t effort, Images pins = {})
        : subgraph_(subgraph),
          steps_(subgraph.steps_),
          shared_(scene),
          scene_(scene.graph),
          chains_(chains),
          room_(room),
          effort_(effort),
          pins_(std::move(pins)),
          images_(steps_.size()) {
        shared_.rows.clear();
    }

    void run() {
        if (subgraph_.trunk_.size() == 1) {
            search_from_each_part();
        } else if (scene_.size() <= largest_whole_scene) {
            const ExactScene::Region& region = shared_.region(subgraph_.trunk_has_ends_);
            search(*region.skeleton, region.parts);
        } else if (pins_.empty() && is_connected()) {
            search_around_each_root();
        } else {
            std::vector<std::uint32_t> parts = shared_.parts;
            std::erase_if(parts, [&](std::uint32_t at) {
                return std::ranges::none_of(subgraph_.trunk_,
                                            [&](std::size_t i) { return admits(steps_[i], at); });
            });
            search(*skeleton_of_sorted(scene_, parts), parts);
        }
        drop_repeats();
    }

    bool stopped() const { return effort_ < 0 || distinct_ > room_; }
    /// One for each set of parts, in the order of the sets.
    const std::vector<std::size_t>& found() const { return found_; }
    std::span<const std::uint32_t> mapping(std::size_t row) const {
        return std::span(shared_.rows).subspan(row + steps_.size(), steps_.size());
    }

private:
    bool is_connected() const { return std::ranges::count(steps_, no_part, &Step::parent) == 1; }

    bool admits(const Step& step, std::uint32_t at) const {
        return subgraph_.needs_.met_at(step.part, chains_, at) &&
               values_equal(subgraph_.learned_.part(step.part), scene_.part(at)) &&
               (step.loop == nullptr ||
                link_fits(subgraph_.learned_, step.loop, scene_, scene_.link(at, at)));
    }

    bool keeps_order(std::size_t i, std::uint32_t at) const {
        return (steps_[i].above == no_part || at > images_[steps_[i].above]) &&
               (i >= pins_.size() || at == pins_[i]);
    }

    // VF2 goes depth first, so a placed part lies where it was last admitted.
    void search(const Skeleton& skeleton, const std::vector<std::uint32_t>& parts) {
        const Skeleton& trunk = *subgraph_.skeleton_;
        if (parts.size() < subgraph_.trunk_.size()) return;
        const auto part_fits = [&](std::size_t i, std::size_t vertex) {
            const std::uint32_t at = parts[vertex];
            if (steps_[i].parent != no_part && scene_.link(images_[steps_[i].parent], at) == nullptr)
                return false;
            if (!keeps_order(i, at) || !admits(steps_[i], at) || stopped()) return false;
            effort_ -= std::ssize(parts) + 20;
            images_[i] = at;
            return true;
        };
        const auto edge_fits = [&](Skeleton::edge_descriptor needed, Skeleton::edge_descriptor held) {
            if (source(needed, trunk) > target(needed, trunk)) return true;  // each edge comes both ways
            const bool rising = source(held, skeleton) < target(held, skeleton);
            return link_fits(subgraph_.learned_, trunk[needed], scene_,
                             rising ? skeleton[held] : &scene_.reverse(*skeleton[held]));
        };
        const auto complete = [&](const auto&, const auto&) {
            complete_trunk();
            return !stopped();
        };
        boost::vf2_subgraph_mono(trunk, skeleton, complete, get(boost::vertex_index, trunk),
                                 get(boost::vertex_index, skeleton), subgraph_.trunk_, edge_fits, part_fits);
    }

    /// A trunk of one part leaves nothing for VF2 to verify.
    void search_from_each_part() {
        for (std::uint32_t at = 0; at < scene_.size() && !stopped(); ++at) {
            if (!keeps_order(0, at) || !admits(steps_[0], at)) continue;
            images_[0] = at;
            complete_trunk();
        }
    }

    void complete_trunk() {
        for (const std::size_t i : subgraph_.trunk_) shared_.used[images_[i]] = 1;
        add_twigs(subgraph_.trunk_.size());
        for (const std::size_t i : subgraph_.trunk_) shared_.used[images_[i]] = 0;
    }

    void add_twigs(std::size_t i) {
        if (i == steps_.size()) return keep();
        const Step& step = steps_[i];
        const std::span<const Link> links = scene_.links(images_[step.parent]);
        effort_ -= 4 * std::ssize(links);
        for (std::size_t n = 0; n + step.siblings_above < links.size() && !stopped(); ++n) {
            const std::uint32_t at = links[n].to;
            if (shared_.used[at] != 0 || !keeps_order(i, at) || !admits(step, at) ||
                !link_fits(subgraph_.learned_, step.from_parent, scene_, &links[n]))
                continue;
            images_[i] = at;
            shared_.used[at] = 1;
            add_twigs(i + 1);
            shared_.used[at] = 0;
        }
    }

    void keep() {
        std::vector<std::uint32_t>& rows = shared_.rows;
        const std::size_t row = rows.size(), size = steps_.size();
        found_.push_back(row);
        rows.resize(row + 2 * size);
        for (std::size_t i = 0; i < size; ++i) rows[row + i] = rows[row + size + steps_[i].part] = images_[i];
        std::sort(rows.begin() + row, rows.begin() + row + size);
        effort_ -= 4 * static_cast<std::int64_t>(size);
        if (found_.size() <= 2 * distinct_ + std::min<std::size_t>(room_, 1000)) return;
        drop_repeats();
        std::vector<std::uint32_t> kept;
        for (std::size_t& each : found_) {
            kept.insert(kept.end(), rows.begin() + each, rows.begin() + each + 2 * size);
            each = kept.size() - 2 * size;
        }
        rows = std::move(kept);
    }

    void drop_repeats() {
        const auto set_of = [&](std::size_t row) {
            return std::span(shared_.rows).subspan(row, steps_.size());
        };
        std::ranges::sort(found_, [&](std::size_t a, std::size_t b) {
            const auto [in_a, in_b] = std::ranges::mismatch(set_of(a), set_of(b));
            return in_a == set_of(a).end() ? a < b : *in_a < *in_b;
        });
        const auto same_parts = [&](const auto& one, const auto& other) {
            return std::ranges::equal(set_of(one), set_of(other));
        };
        found_.erase(std::unique(found_.begin(), found_.end(), same_parts), found_.end());
        distinct_ = found_.size();
    }

    void search_around_each_root() {
        for (std::uint32_t root = 0; root < scene_.size() && !stopped(); ++root) {
            if (!admits(steps_[0], root)) continue;
            const std::vector<std::uint32_t> parts = within_reach(root);
            pins_ = {root};
            search(*skeleton_of_sorted(scene_, parts), parts);
        }
    }

    /// The parts that the trunk can use if its first part lies at `root`.
    std::vector<std::uint32_t> within_reach(std::uint32_t root) {
        std::vector<std::vector<std::uint32_t>> candidates(subgraph_.trunk_.size());
        std::vector<std::uint32_t> parts = candidates[0] = {root};
        for (std::size_t i = 1; i < candidates.size(); ++i) {
            for (const std::uint32_t from : candidates[steps_[i].parent]) {
                effort_ -= 10 * std::ssize(scene_.links(from));
                for (const Link& link : scene_.links(from)) {
                    if (admits(steps_[i], link.to)) candidates[i].push_back(link.to);
                }
            }
            if (candidates[i].empty() || stopped()) return {};
            sort_distinct(candidates[i]);
            parts.insert(parts.end(), candidates[i].begin(), candidates[i].end());
        }
        sort_distinct(parts);
        return parts;
    }

    const Subgraph& subgraph_;
    const std::vector<Step>& steps_;
    ExactScene& shared_;
    const SearchGraph& scene_;
    const ChainCounts& chains_;
    std::size_t room_, distinct_ = 0;
    std::int64_t effort_;
    Images pins_, images_;  ///< By step.
    std::vector<std::size_t> found_;
};

Subgraph::Subgraph(const SearchGraph& learned, const SharedColumns& columns, const ChainNeeds& needs)
    : learned_(learned), needs_(needs) {
    choose_order(columns);
    break_symmetries(columns);
}

/// Next in the trunk comes the part with the most placed neighbours, then the rarest label, then the most
/// links.
void Subgraph::choose_order(const SharedColumns& columns) {
    std::map<std::uint64_t, int> label_counts;
    const auto label_count = [&](std::uint32_t part) -> int& {
        return label_counts[label_of(learned_.part(part), columns.of_parts)];
    };
    for (std::uint32_t part = 0; part < learned_.size(); ++part) ++label_count(part);
    const std::vector<bool> is_twig = twig_parts(learned_);
    std::vector<int> placed_neighbours(learned_.size());
    std::vector<std::uint32_t> step_of(learned_.size(), no_part);
    std::priority_queue<std::tuple<bool, int, int, std::size_t, std::uint32_t>> waiting;
    const auto offer = [&](std::uint32_t part) {
        waiting.emplace(!is_twig[part], placed_neighbours[part], -label_count(part),
                        learned_.links(part).size(), ~part);
    };
    for (std::uint32_t part = 0; part < learned_.size(); ++part) offer(part);
    std::vector<std::uint32_t> trunk_parts;
    while (!waiting.empty()) {
        const std::uint32_t part = ~std::get<4>(waiting.top());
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
    std::int64_t tests_left = steps_.size() > most_twig_parts ? 0 : most_symmetry_tests;
    for (std::size_t j = 1; j < steps_.size(); ++j) {
        for (std::size_t i = j; tests_left > 0 && above[j] == no_part && i-- > 0;) {
            if (chains.marks()[steps_[i].part] != chains.marks()[steps_[j].part]) continue;
            --tests_left;
            Images pins(i + 1, steps_[j].part);
            for (std::size_t earlier = 0; earlier < i; ++earlier) pins[earlier] = steps_[earlier].part;
            Verifier verifier(*this, itself, chains, 0, effort_per_symmetry, std::move(pins));
            verifier.run();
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
                       Places& places) const {
    const auto has_a_candidate = [&](std::size_t i) {
        return std::ranges::any_of(
            scene.parts, [&](std::uint32_t at) { return needs_.met_at(steps_[i].part, chains, at); });
    };
    if (!std::ranges::all_of(trunk_, has_a_candidate)) return;
    Verifier verifier(*this, scene, chains, limit - places.list.size(),
                      effort_per_search + effort_per_scene_part * scene.graph.size());
    verifier.run();
    places.truncated |= verifier.stopped();
    for (const std::size_t row : verifier.found()) places.add(index, 1, verifier.mapping(row));
}

}  // namespace claret::find
