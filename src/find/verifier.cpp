#include "find/verifier.hpp"

#include <boost/graph/vf2_sub_graph_iso.hpp>

#include "find/loose_parts.hpp"

namespace claret::find {
namespace {

/// VF2 scans the whole graph at each step, so a larger scene is searched one neighbourhood at a time.
constexpr std::uint32_t largest_whole_scene = 200;

void sort_distinct(std::vector<std::uint32_t>& parts) {
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
}

}  // namespace

void Subgraph::Verifier::run() {
    if (has_loose_parts_) loose_places_ = places_of(std::span(steps_).subspan(subgraph_.first_loose_));
    if (subgraph_.trunk_.empty()) {
        complete_trunk();
    } else if (subgraph_.trunk_.size() == 1) {
        search_from_each_part();
    } else if (scene_.size() <= largest_whole_scene) {
        const ExactScene::Region& region = shared_.region(subgraph_.trunk_has_ends_);
        search(*region.skeleton, region.parts);
    } else if (pins_.empty() && is_trunk_connected()) {
        search_around_each_root();
    } else {
        const std::vector<std::uint32_t> parts = places_of(std::span(steps_).first(subgraph_.trunk_.size()));
        search(*skeleton_of_sorted(scene_, parts), parts);
    }
    drop_repeats();
}

/// The parts of the scene that one of the steps admits.
std::vector<std::uint32_t> Subgraph::Verifier::places_of(std::span<const Step> steps) const {
    std::vector<std::uint32_t> parts;
    for (std::uint32_t at = 0; at < scene_.size() && !stopped(); ++at) {
        if (std::ranges::any_of(steps, [&](const Step& step) { return admits(step, at); }))
            parts.push_back(at);
    }
    return parts;
}

bool Subgraph::Verifier::admits(const Step& step, std::uint32_t at) const {
    effort_.spend(5 + scene_.part(at).size());
    return scene_.links(at).size() >= subgraph_.learned_.links(step.part).size() &&
           subgraph_.needs_.met_at(step.part, chains_, at) &&
           values_equal(subgraph_.learned_.part(step.part), scene_.part(at)) &&
           (step.loop == nullptr || fits(step.loop, scene_.link(at, at)));
}

bool Subgraph::Verifier::keeps_order(std::size_t i, std::uint32_t at) const {
    return (steps_[i].above == no_part || at > images_[steps_[i].above]) &&
           (i >= pins_.size() || at == pins_[i]);
}

// VF2 goes depth first, so a placed part lies where it was last admitted.
void Subgraph::Verifier::search(const Skeleton& skeleton, const std::vector<std::uint32_t>& parts) {
    const Skeleton& trunk = *subgraph_.skeleton_;
    effort_.spend(100 * (parts.size() + num_edges(skeleton)));
    if (parts.size() < subgraph_.trunk_.size()) return;
    const auto part_fits = [&](std::size_t i, std::size_t vertex) {
        const std::uint32_t at = parts[vertex];
        effort_.spend(8);
        if (steps_[i].parent != no_part && scene_.link(images_[steps_[i].parent], at) == nullptr)
            return false;
        if (!keeps_order(i, at) || !admits(steps_[i], at) || stopped()) return false;
        effort_.spend(20 + 2 * parts.size() + 10 * out_degree(vertex, skeleton));
        images_[i] = at;
        return true;
    };
    const auto edge_fits = [&](Skeleton::edge_descriptor needed, Skeleton::edge_descriptor held) {
        if (source(needed, trunk) > target(needed, trunk)) return true;  // each edge comes both ways
        const bool rising = source(held, skeleton) < target(held, skeleton);
        return fits(trunk[needed], rising ? skeleton[held] : &scene_.reverse(*skeleton[held]));
    };
    const auto complete = [&](const auto&, const auto&) {
        complete_trunk();
        return !stopped();
    };
    boost::vf2_subgraph_mono(trunk, skeleton, complete, get(boost::vertex_index, trunk),
                             get(boost::vertex_index, skeleton), subgraph_.trunk_, edge_fits, part_fits);
}

void Subgraph::Verifier::search_from_each_part() {
    for (std::uint32_t at = 0; at < scene_.size() && !stopped(); ++at) {
        if (!keeps_order(0, at) || !admits(steps_[0], at)) continue;
        images_[0] = at;
        complete_trunk();
    }
}

void Subgraph::Verifier::complete_trunk() {
    effort_.spend(2 * subgraph_.trunk_.size());
    for (const std::size_t i : subgraph_.trunk_) shared_.used[images_[i]] = 1;
    add_twigs(subgraph_.trunk_.size());
    for (const std::size_t i : subgraph_.trunk_) shared_.used[images_[i]] = 0;
}

void Subgraph::Verifier::add_twigs(std::size_t i) {
    if (i == subgraph_.first_loose_) return has_loose_parts_ ? add_loose_parts() : keep();
    const Step& step = steps_[i];
    const std::span<const Link> links = scene_.links(images_[step.parent]);
    effort_.spend(4 * links.size());
    for (std::size_t n = 0; n + step.siblings_above < links.size() && !stopped(); ++n) {
        const std::uint32_t at = links[n].to;
        if (shared_.used[at] != 0 || !keeps_order(i, at) || !admits(step, at) ||
            !fits(step.from_parent, &links[n]))
            continue;
        images_[i] = at;
        shared_.used[at] = 1;
        add_twigs(i + 1);
        shared_.used[at] = 0;
    }
}

void Subgraph::Verifier::add_loose_parts() {
    const std::size_t first = subgraph_.first_loose_;
    effort_.spend(100 + 2 * (loose_places_.size() + steps_.size()));
    std::vector<std::uint32_t> free = loose_places_;
    std::erase_if(free, [&](std::uint32_t at) { return shared_.used[at] != 0; });
    const auto admits_loose = [&](std::size_t loose, std::uint32_t at) {
        return admits(steps_[first + loose], at);
    };
    LooseParts(std::span(images_).subspan(first), std::move(free), admits_loose, effort_).for_each_set([&] {
        keep();
        return !stopped();
    });
}

void Subgraph::Verifier::keep() {
    std::vector<std::uint32_t>& rows = shared_.rows;
    const std::size_t row = rows.size(), size = steps_.size();
    found_.push_back(row);
    rows.resize(row + 2 * size);
    for (std::size_t i = 0; i < size; ++i) rows[row + i] = rows[row + size + steps_[i].part] = images_[i];
    std::sort(rows.begin() + row, rows.begin() + row + size);
    effort_.spend(100 + 50 * size);  // which includes sorting out repeats, and writing the answer
    if (found_.size() <= 2 * distinct_ + std::min<std::size_t>(room_, 1000)) return;
    drop_repeats();
    std::vector<std::uint32_t> kept;
    for (std::size_t& each : found_) {
        kept.insert(kept.end(), rows.begin() + each, rows.begin() + each + 2 * size);
        each = kept.size() - 2 * size;
    }
    rows = std::move(kept);
}

void Subgraph::Verifier::drop_repeats() {
    const auto set_of = [&](std::size_t row) { return std::span(shared_.rows).subspan(row, steps_.size()); };
    std::ranges::sort(found_, [&](std::size_t a, std::size_t b) {
        const auto [in_a, in_b] = std::ranges::mismatch(set_of(a), set_of(b));
        return in_a == set_of(a).end() ? a < b : *in_a < *in_b;
    });
    found_.erase(std::ranges::unique(found_, std::ranges::equal, set_of).begin(), found_.end());
    distinct_ = found_.size();
}

void Subgraph::Verifier::search_around_each_root() {
    for (std::uint32_t root = 0; root < scene_.size() && !stopped(); ++root) {
        if (!admits(steps_[0], root)) continue;
        const std::vector<std::uint32_t> parts = within_reach(root);
        pins_ = {root};
        search(*skeleton_of_sorted(scene_, parts), parts);
    }
}

std::vector<std::uint32_t> Subgraph::Verifier::within_reach(std::uint32_t root) {
    effort_.spend(10 * subgraph_.trunk_.size());
    std::vector<std::vector<std::uint32_t>> candidates(subgraph_.trunk_.size());
    std::vector<std::uint32_t> parts = candidates[0] = {root};
    for (std::size_t i = 1; i < candidates.size(); ++i) {
        for (const std::uint32_t from : candidates[steps_[i].parent]) {
            effort_.spend(10 * scene_.links(from).size());
            for (const Link& link : scene_.links(from)) {
                if (admits(steps_[i], link.to)) candidates[i].push_back(link.to);
            }
        }
        if (candidates[i].empty() || stopped()) return {};
        sort_distinct(candidates[i]);
        parts.append_range(candidates[i]);
    }
    sort_distinct(parts);
    return parts;
}

}  // namespace claret::find
