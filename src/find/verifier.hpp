#pragma once

#include "find/equality.hpp"
#include "find/subgraph.hpp"

namespace claret::find {

/// The search for one learned pattern in one scene.
class Subgraph::Verifier {
public:
    /// The first steps are tried only at their `pins`. With pins, loose parts are left out.
    Verifier(const Subgraph& subgraph, ExactScene& scene, const ChainCounts& chains, std::size_t room,
             Effort& effort, Images pins = {})
        : subgraph_(subgraph),
          steps_(subgraph.steps_),
          shared_(scene),
          scene_(scene.graph),
          chains_(chains),
          room_(room),
          effort_(effort),
          has_loose_parts_(pins.empty() && subgraph.first_loose_ < steps_.size()),
          pins_(std::move(pins)),
          images_(steps_.size()) {
        shared_.rows.clear();
    }

    void run();
    bool was_cut_short() const { return distinct_ > room_ || (effort_.is_spent() && !has_the_only_set()); }
    /// One for each set of parts, in the order of the sets.
    const std::vector<std::size_t>& found() const { return found_; }
    std::span<const std::uint32_t> mapping(std::size_t row) const {
        return std::span(shared_.rows).subspan(row + steps_.size(), steps_.size());
    }

private:
    bool has_the_only_set() const { return steps_.size() == scene_.size() && !found_.empty(); }
    bool stopped() const { return effort_.is_spent() || distinct_ > room_ || has_the_only_set(); }
    bool is_trunk_connected() const {
        return std::ranges::count(std::span(steps_).first(subgraph_.trunk_.size()), no_part, &Step::parent) ==
               1;
    }
    bool fits(const Link* needed, const Link* held) const {
        return link_fits(subgraph_.learned_, needed, scene_, held, effort_);
    }
    std::vector<std::uint32_t> places_of(std::span<const Step> steps) const;
    bool admits(const Step& step, std::uint32_t at) const;
    bool keeps_order(std::size_t i, std::uint32_t at) const;
    void search(const Skeleton& skeleton, const std::vector<std::uint32_t>& parts);
    /// A trunk of one part leaves nothing for VF2 to verify.
    void search_from_each_part();
    void complete_trunk();
    void add_twigs(std::size_t i);
    void add_loose_parts();
    void keep();
    void drop_repeats();
    void search_around_each_root();
    /// The parts that the trunk can use if its first part lies at `root`.
    std::vector<std::uint32_t> within_reach(std::uint32_t root);

    const Subgraph& subgraph_;
    const std::vector<Step>& steps_;
    ExactScene& shared_;
    const SearchGraph& scene_;
    const ChainCounts& chains_;
    std::size_t room_, distinct_ = 0;
    Effort& effort_;
    bool has_loose_parts_;
    Images pins_, images_;                     ///< By step.
    std::vector<std::uint32_t> loose_places_;  ///< Where some loose part may lie.
    std::vector<std::size_t> found_;
};

}  // namespace claret::find
