#include "find/subgraph.hpp"

#include <boost/graph/vf2_sub_graph_iso.hpp>
#include <map>
#include <numeric>
#include <queue>

namespace claret::find {
namespace {

/// VF2 scans the whole graph at each step, so a larger scene is searched one neighbourhood at a time.
constexpr std::uint32_t largest_whole_scene = 200;
constexpr std::int64_t steps_per_search = 200'000'000, steps_per_scene_part = 5'000;

bool values_equal(Row learned, Row scene) {
    for (std::size_t column = 0; column < learned.size(); ++column) {
        if (learned[column] != scene[column] && !std::isnan(learned[column])) return false;
    }
    return true;
}

/// Whether each learned arc can have an equal arc of the scene to itself: a matching by augmenting paths.
bool arcs_fit(const Outline& learned, const Link& needed, const Outline& scene, const Link& held) {
    if (needed.arc_count > held.arc_count) return false;
    const auto wanted = learned.arcs(needed), offered = scene.arcs(held);
    const auto equal = [&](std::uint32_t i, std::uint32_t j) {
        return values_equal(learned.relation(wanted[i]), scene.relation(offered[j]));
    };
    if (offered.size() <= 1) return wanted.empty() || equal(0, 0);
    std::vector<std::uint32_t> owners(offered.size(), no_part), seen_by = owners;
    const auto place = [&](const auto& self, std::uint32_t arc, std::uint32_t round) -> bool {
        for (const bool displace : {false, true}) {
            for (std::uint32_t j = 0; j < offered.size(); ++j) {
                if ((owners[j] != no_part) != displace || seen_by[j] == round || !equal(arc, j)) continue;
                seen_by[j] = round;
                if (displace && !self(self, owners[j], round)) continue;
                owners[j] = arc;
                return true;
            }
        }
        return false;
    };
    for (std::uint32_t arc = 0; arc < wanted.size(); ++arc) {
        if (!place(place, arc, arc)) return false;
    }
    return true;
}

/// A null link is one without arcs.
bool link_fits(const Outline& learned, const Link* needed, const Outline& scene, const Link* held) {
    return needed == nullptr || (held != nullptr && arcs_fit(learned, *needed, scene, *held) &&
                                 arcs_fit(learned, learned.reverse(*needed), scene, scene.reverse(*held)));
}

bool are_twins(const Outline& outline, std::uint32_t a, std::uint32_t b) {
    const auto covers = [&](std::uint32_t from, std::uint32_t onto) {
        return values_equal(outline.part(from), outline.part(onto)) &&
               std::ranges::all_of(outline.links(from), [&](const Link& link) {
                   const std::uint32_t to = link.to == a ? b : link.to == b ? a : link.to;
                   return link_fits(outline, &link, outline, outline.link(onto, to));
               });
    };
    return outline.links(a).size() == outline.links(b).size() && covers(a, b) && covers(b, a);
}

std::vector<std::uint32_t> all_parts(const Outline& outline) {
    std::vector<std::uint32_t> parts(outline.size());
    std::iota(parts.begin(), parts.end(), 0);
    return parts;
}

/// Vertex i is `parts[i]`, which are sorted.
Skeleton skeleton_of(const Outline& outline, const std::vector<std::uint32_t>& parts) {
    Skeleton skeleton(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (outline.links(parts[i]).size() > parts.size()) {
            for (std::size_t j = 0; j < i; ++j) {
                if (outline.link(parts[i], parts[j]) != nullptr) boost::add_edge(i, j, skeleton);
            }
            continue;
        }
        for (const Link& link : outline.links(parts[i])) {
            if (link.to >= parts[i]) break;
            const auto other = std::ranges::lower_bound(parts, link.to);
            if (*other == link.to) boost::add_edge(i, other - parts.begin(), skeleton);
        }
    }
    return skeleton;
}

void sort_distinct(std::vector<std::uint32_t>& parts) {
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
}

}  // namespace

/// The search for one learned pattern in one scene.
class Subgraph::Verifier {
public:
    Verifier(const Subgraph& subgraph, const Outline& scene, const ChainCounts& chains,
             const ChainNeeds& needs, std::size_t room)
        : subgraph_(subgraph),
          learned_(subgraph.learned_),
          scene_(scene),
          chains_(chains),
          needs_(needs),
          room_(room),
          steps_(steps_per_search + steps_per_scene_part * scene.size()) {}

    bool every_part_has_a_candidate() const {
        return std::ranges::all_of(subgraph_.order_, [&](std::uint32_t part) {
            std::uint32_t at = 0;
            while (at < scene_.size() && !needs_.met_at(part, chains_, at)) ++at;
            return at < scene_.size();
        });
    }

    /// With a root, the first learned part is tried there alone.
    void search(const Skeleton& skeleton, const std::vector<std::uint32_t>& parts,
                std::uint32_t root = no_part) {
        // VF2 goes depth first, so a placed part lies where it was last admitted.
        Images images(learned_.size(), no_part);
        const auto part_fits = [&](std::size_t part, std::size_t vertex) {
            const std::uint32_t at = parts[vertex], twin = subgraph_.twins_[part],
                                parent = subgraph_.parents_[part];
            --steps_;
            if (stopped() || (root != no_part && part == subgraph_.order_[0] && at != root)) return false;
            if (twin != no_part && at < images[twin]) return false;
            if (parent != no_part && scene_.link(images[parent], at) == nullptr) return false;
            if (!admits(part, at)) return false;
            steps_ -= static_cast<std::int64_t>(parts.size()) + 20;
            images[part] = at;
            return true;
        };
        const auto edge_fits = [&](Skeleton::edge_descriptor needed, Skeleton::edge_descriptor held) {
            return link_fits(
                learned_,
                learned_.link(source(needed, subgraph_.skeleton_), target(needed, subgraph_.skeleton_)),
                scene_, scene_.link(parts[source(held, skeleton)], parts[target(held, skeleton)]));
        };
        const auto keep = [&](const auto&, const auto&) {
            Images set = images;
            std::ranges::sort(set);
            found.try_emplace(std::move(set), images);
            return !stopped();
        };
        boost::vf2_subgraph_mono(subgraph_.skeleton_, skeleton, keep,
                                 get(boost::vertex_index, subgraph_.skeleton_),
                                 get(boost::vertex_index, skeleton), subgraph_.order_, edge_fits, part_fits);
    }

    void search_in_pieces() {
        if (std::ranges::count(subgraph_.parents_, no_part) > 1) {
            std::vector<std::uint32_t> parts = all_parts(scene_);
            std::erase_if(parts, [&](std::uint32_t at) {
                return std::ranges::none_of(subgraph_.order_,
                                            [&](std::uint32_t part) { return admits(part, at); });
            });
            return search(skeleton_of(scene_, parts), parts);
        }
        for (std::uint32_t root = 0; root < scene_.size() && !stopped(); ++root) {
            if (!admits(subgraph_.order_[0], root)) continue;
            const std::vector<std::uint32_t> parts = within_reach(root);
            if (parts.size() >= learned_.size()) search(skeleton_of(scene_, parts), parts, root);
        }
    }

    bool stopped() const { return steps_ < 0 || found.size() > room_; }

    /// The first mapping onto each set of parts.
    std::map<Images, Images> found;

private:
    bool admits(std::uint32_t part, std::uint32_t at) const {
        return needs_.met_at(part, chains_, at) && learned_.links(part).size() <= scene_.links(at).size() &&
               values_equal(learned_.part(part), scene_.part(at)) &&
               link_fits(learned_, learned_.link(part, part), scene_, scene_.link(at, at));
    }

    /// The parts that an occurrence can use if its first part lies at `root`.
    std::vector<std::uint32_t> within_reach(std::uint32_t root) {
        std::vector<std::vector<std::uint32_t>> candidates(learned_.size());
        std::vector<std::uint32_t> parts = candidates[subgraph_.order_[0]] = {root};
        for (const std::size_t part : std::span(subgraph_.order_).subspan(1)) {
            for (const std::uint32_t from : candidates[subgraph_.parents_[part]]) {
                steps_ -= 10 * static_cast<std::int64_t>(scene_.links(from).size());
                for (const Link& link : scene_.links(from)) {
                    if (admits(part, link.to)) candidates[part].push_back(link.to);
                }
            }
            if (candidates[part].empty() || stopped()) return {};
            sort_distinct(candidates[part]);
            parts.insert(parts.end(), candidates[part].begin(), candidates[part].end());
        }
        sort_distinct(parts);
        return parts;
    }

    const Subgraph& subgraph_;
    const Outline &learned_, &scene_;
    const ChainCounts& chains_;
    const ChainNeeds& needs_;
    std::size_t room_;
    std::int64_t steps_;
};

Subgraph::Subgraph(const Outline& learned, const SharedColumns& columns)
    : learned_(learned),
      skeleton_(skeleton_of(learned, all_parts(learned))),
      parents_(learned.size(), no_part),
      twins_(learned.size(), no_part) {
    choose_order(columns);
    pair_twins();
}

/// Next comes the part with the most placed neighbours, then the rarest label, then the highest degree.
void Subgraph::choose_order(const SharedColumns& columns) {
    std::map<std::uint64_t, int> label_counts;
    const auto label_count = [&](std::uint32_t part) -> int& {
        return label_counts[label_of(learned_.part(part), columns.of_parts)];
    };
    for (std::uint32_t part = 0; part < learned_.size(); ++part) ++label_count(part);
    std::vector<int> placed_neighbours(learned_.size());
    std::vector<bool> placed(learned_.size());
    std::priority_queue<std::tuple<int, int, std::size_t, std::uint32_t>> waiting;
    const auto offer = [&](std::uint32_t part) {
        waiting.emplace(placed_neighbours[part], -label_count(part), learned_.links(part).size(), ~part);
    };
    for (std::uint32_t part = 0; part < learned_.size(); ++part) offer(part);
    while (order_.size() < learned_.size()) {
        const std::uint32_t part = ~std::get<3>(waiting.top());
        waiting.pop();
        if (placed[part]) continue;
        placed[part] = true;
        order_.push_back(part);
        for (const Link& link : learned_.links(part)) {
            if (placed[link.to]) continue;
            if (placed_neighbours[link.to]++ == 0) parents_[link.to] = part;
            offer(link.to);
        }
    }
}

void Subgraph::pair_twins() {
    constexpr std::size_t farthest = 64;  // a twin that is passed over costs time, and nothing else
    for (std::size_t i = 1; i < order_.size(); ++i) {
        for (std::size_t back = 1; back <= std::min(i, farthest) && twins_[order_[i]] == no_part; ++back) {
            if (are_twins(learned_, order_[i], order_[i - back])) twins_[order_[i]] = order_[i - back];
        }
    }
}

void Subgraph::find_in(ExactScene& scene, const ChainCounts& chains, const ChainNeeds& needs,
                       std::uint32_t index, std::size_t limit, Places& places) const {
    Verifier verifier(*this, scene.outline, chains, needs, limit - places.list.size());
    if (!verifier.every_part_has_a_candidate()) return;
    if (scene.outline.size() > largest_whole_scene) {
        verifier.search_in_pieces();
    } else {
        const std::vector<std::uint32_t> parts = all_parts(scene.outline);
        if (!scene.whole) scene.whole = skeleton_of(scene.outline, parts);
        verifier.search(*scene.whole, parts);
    }
    places.truncated |= verifier.stopped();
    for (auto& [set, images] : verifier.found) places.list.push_back({index, 1, std::move(images)});
}

}  // namespace claret::find
