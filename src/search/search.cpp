#include "search/search.hpp"

#include <algorithm>
#include <cmath>

#include "partition/digest.hpp"

namespace claret {

void Search::start(const Database& database, const Cost& cost, const Footprint& unknown, SearchScope scope) {
    database_ = &database;
    cost_ = &cost;
    in_matcher_.reset();
    top_.reset();

    pattern_ = scope.pattern;
    digest_.reset();
    matcher_.start(unknown, database.partitions(), cost.specific_parts);
    database.overlaps(unknown.counts, cost, scope.everyone, overlaps_);
    const double own_mass = cost.mass(chains_by_extensions(unknown.counts, database.partitions()));
    const auto masses = database.masses();
    candidates_.resize(overlaps_.size());
    Candidate* next = candidates_.data();
    for (const auto [pattern, shared_mass] : overlaps_) {
        const double pair_mass = own_mass + masses[pattern];
        *next++ = {pattern,     false,     false,
                   shared_mass, pair_mass, cost.log_probability(pair_mass, shared_mass)};
    }
    if (scope.left_out.empty()) return;
    std::erase_if(candidates_, [&](const Candidate& candidate) {
        return std::ranges::binary_search(scope.left_out, candidate.pattern);
    });
}

void Search::match(Candidate& candidate) {
    const std::shared_ptr<const Traced> learned = database_->traced(candidate.pattern);
    candidate.shared_mass = cost_->mass(matcher_.match(learned->footprint));
    if (pattern_ != nullptr && candidate.has_same_counts()) {
        if (!digest_) digest_ = digest_of(*pattern_, database_->schema());
        candidate.mere_look_alike = digest_of(learned->pattern, database_->schema()) != *digest_;
    }
    candidate.log_probability = cost_->log_probability(candidate.pair_mass, candidate.shared_mass);
    candidate.matched = true;
    in_matcher_ = candidate.pattern;
}

const PairMatcher& Search::rematch(std::uint32_t pattern, const Traced& traced) {
    if (in_matcher_ != pattern) matcher_.match(traced.footprint);
    in_matcher_ = pattern;
    return matcher_;
}

Search::Ranked Search::ranked(std::uint32_t index, std::span<const double> label_bonuses) const {
    constexpr double of_copy = 2, of_look_alike = 1;  // logs of probabilities are at most 0
    const Candidate& candidate = candidates_[index];
    const double bonus = label_bonuses.empty() ? 0 : label_bonuses[database_->labels()[candidate.pattern]];
    if (candidate.has_same_counts() && bonus != barred)
        return {candidate.mere_look_alike ? of_look_alike : of_copy, index};
    return {candidate.log_probability + bonus, index};
}

// A candidate at the head of the queue is matched and queued again; one that is there a second time has won.
std::vector<Search::Candidate> Search::best(std::size_t count, std::span<const double> label_bonuses) {
    queue_.resize(candidates_.size());
    for (std::uint32_t index = 0; index < queue_.size(); ++index)
        queue_[index] = ranked(index, label_bonuses);
    std::erase_if(queue_, [](const Ranked& entry) { return entry.priority == barred; });
    std::vector<Candidate> winners;
    count = std::min(count, queue_.size());
    if (count == 1) {  // the usual case: one matching rules most of the queue out before it is ever ordered
        Ranked& first = *std::max_element(queue_.begin(), queue_.end());
        if (!candidates_[first.candidate].matched) match(candidates_[first.candidate]);
        const Ranked floor = first = ranked(first.candidate, label_bonuses);
        std::erase_if(queue_, [&](const Ranked& entry) { return entry < floor; });
    }
    std::make_heap(queue_.begin(), queue_.end());
    while (winners.size() < count) {
        std::pop_heap(queue_.begin(), queue_.end());
        const std::uint32_t index = queue_.back().candidate;
        if (candidates_[index].matched) {
            winners.push_back(candidates_[index]);
            queue_.pop_back();
        } else {
            match(candidates_[index]);
            queue_.back() = ranked(index, label_bonuses);
            std::push_heap(queue_.begin(), queue_.end());
        }
    }
    return winners;
}

template <class IsSettled>
void Search::settle(const IsSettled& is_settled) {
    if (!top_) top_ = best(1).front();
    const auto labels = database_->labels();
    Split matched, rest;
    const auto side = [&](Split& split, const Candidate& candidate) -> double& {
        return labels[candidate.pattern] == labels[top_->pattern] ? split.same : split.other;
    };
    // No bound that is left exceeds the best score, so these weights lie between 0 and 1.
    const auto weight = [&](const Candidate& candidate) {
        return std::exp(candidate.log_probability - top_->log_probability);
    };
    constexpr double all_negligible = 1e-5;
    const double negligible =
        top_->log_probability + std::log(all_negligible / static_cast<double>(candidates_.size()));
    rest.other = all_negligible;
    queue_.clear();
    for (std::uint32_t index = 0; index < candidates_.size(); ++index) {
        const Candidate& candidate = candidates_[index];
        if (candidate.log_probability < negligible) continue;
        const double share = weight(candidate);
        side(candidate.matched ? matched : rest, candidate) += share;
        if (!candidate.matched) queue_.push_back({share, index});
    }
    if (is_settled(matched, rest)) return;
    std::make_heap(queue_.begin(), queue_.end());
    while (!queue_.empty() && !is_settled(matched, rest)) {
        std::pop_heap(queue_.begin(), queue_.end());
        Candidate& candidate = candidates_[queue_.back().candidate];
        side(rest, candidate) -= queue_.back().priority;
        queue_.pop_back();
        match(candidate);
        side(matched, candidate) += weight(candidate);
    }
}

// More weight on the leading label moves the probabilities only as far as that label is short of certain.
void Search::settle_classes(double tolerance) {
    settle([&](const Split& matched, const Split& rest) {
        const double total = matched.same + matched.other;
        return rest.other + rest.same * matched.other / total <= tolerance * total;
    });
}

void Search::settle_shares(double tolerance) {
    settle([&](const Split& matched, const Split& rest) {
        const double total = matched.same + matched.other;
        return 1 / total - 1 / (total + rest.same + rest.other) <= tolerance;
    });
}

void Search::settle_total(double tolerance) {
    settle([&](const Split& matched, const Split& rest) {
        return rest.same + rest.other <= tolerance * (matched.same + matched.other);
    });
}

double Search::log_total() const {
    double total = 0;
    for (const Candidate& candidate : candidates_) {
        if (candidate.matched) total += std::exp(candidate.log_probability - top_->log_probability);
    }
    return top_->log_probability + std::log(total);
}

}  // namespace claret
