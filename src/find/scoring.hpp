#pragma once

#include "find/effort.hpp"
#include "find/search_graph.hpp"

namespace claret::find {

/// How far each attribute may stray before it earns nothing. 0 asks for equality.
struct AttributeReach {
    std::vector<double> of_parts, of_relations;

    /// A measurement may stray by its spread over the learned patterns, and a number that serves as a label
    /// up to the nearest other one.
    AttributeReach(const std::vector<SearchGraph>& learned, const Schema& schema);
};

/// How well a learned pattern's parts and relations agree with a scene's, from 0 to 1 each.
class Agreement {
public:
    Agreement(const SearchGraph& learned, const SearchGraph& scene, const AttributeReach& reach,
              bool by_position, Effort& effort)
        : learned(learned), scene(scene), effort(effort), reach_(reach), floor_(by_position ? 0.5 : 0) {}

    double of_parts(std::uint32_t part, std::uint32_t at) const {
        return of_rows(learned.part(part), scene.part(at), reach_.of_parts);
    }
    /// Summed over the link's relations, so up to weight(link). `held` may be null.
    double of_links(const Link& link, const Link* held) const;
    double weight(const Link& link) const {
        return std::max(link.arc_count, learned.reverse(link).arc_count);
    }
    /// What a perfect copy earns.
    double full_credit() const;

    const SearchGraph &learned, &scene;
    Effort& effort;  ///< Of the search that asks. Each comparison spends some.

private:
    double of_rows(Row wanted, Row held, const std::vector<double>& reach) const;
    double of_arcs(const Link& link, const Link& held) const;

    const AttributeReach& reach_;
    /// Being in the right position is worth as much as all attributes together.
    double floor_;
};

/// A place, and what each learned part earns there.
struct Candidate {
    Place place;
    std::vector<double> credits;
    /// Parts of the scene that lie on the pattern without standing for one of its parts.
    std::vector<std::uint32_t> covered{};
    double size = 0;  ///< The full credit.

    /// What it explains less what it lacks. Unlike the score, this prefers a pattern to one of its pieces.
    double gain() const { return size * (2 * place.score - 1); }
};

/// What one learned pattern proposes in a scene.
struct Candidates {
    std::vector<Candidate> list;
    bool truncated = false;
};

/// Each part earns its `part_credits`, and half of what its relations do. A relation earns its agreement
/// times the mean credit of its ends. `stand_in(part, link)` gives the agreement of a link that is absent.
template <class StandIn>
Candidate scored(const Agreement& agreement, const Images& images, const std::vector<double>& part_credits,
                 const StandIn& stand_in) {
    agreement.effort.spend(30 * (images.size() + agreement.learned.relation_count()));
    Candidate candidate;
    candidate.place.images = images;
    candidate.credits = part_credits;
    candidate.size = agreement.full_credit();
    for (std::uint32_t part = 0; part < images.size(); ++part) {
        if (images[part] == no_part) continue;
        for (const Link& link : agreement.learned.links(part)) {
            if (link.to > part || images[link.to] == no_part) continue;
            const Link* held = agreement.scene.link(images[part], images[link.to]);
            const double agreed = held != nullptr ? agreement.of_links(link, held) : stand_in(part, link);
            const double half = agreed * (part_credits[part] + part_credits[link.to]) / 4;
            candidate.credits[part] += half;
            candidate.credits[link.to] += half;
        }
    }
    for (const double credit : candidate.credits) candidate.place.score += credit;
    candidate.place.score /= candidate.size;
    return candidate;
}

}  // namespace claret::find
