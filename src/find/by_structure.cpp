#include "find/by_structure.hpp"

#include <numeric>
#include <set>

namespace claret::find {
namespace {

constexpr int most_faults = 2;
constexpr std::size_t most_roots = most_faults + 1;
constexpr std::int64_t tries_per_start = 100'000;
/// The search recurses once for each part.
constexpr std::uint32_t largest_grown_pattern = 2'000;

/// A branch and bound search. Each step takes a link from a placed part to an open one, and either places the
/// open part across a link of the scene or gives the link up.
class Grower {
public:
    explicit Grower(const Agreement& agreement)
        : agreement_(agreement),
          learned_(agreement.learned),
          scene_(agreement.scene),
          images_(learned_.size(), no_part),
          credits_(learned_.size()),
          used_(scene_.size()),
          bearable_loss_((1 - least_structural_score) * agreement.full_credit()) {}

    /// The best occurrence that has `root` at `at`, among those with the fewest faults.
    std::optional<Candidate> best_from(std::uint32_t root, std::uint32_t at) {
        if (is_fault(agreement_.of_parts(root, at))) return std::nullopt;
        least_loss_ = bearable_loss_;
        tries_ = tries_per_start;
        for (int faults = 0; faults <= most_faults && !best_; ++faults) place(root, at, {0, faults});
        truncated |= tries_ < 0;
        return std::exchange(best_, std::nullopt);
    }

    bool truncated = false;

private:
    struct Account {
        double loss;
        int faults_left;
    };
    using LearnedLink = std::pair<std::uint32_t, const Link*>;

    static bool is_fault(double agreement) { return agreement < 0.5; }
    bool is_hopeless(const Account& account) const {
        return account.faults_left < 0 || account.loss >= least_loss_ || tries_ < 0;
    }
    bool is_given_up(const Link& link) const {
        return std::ranges::find(given_up_, &link) != given_up_.end();
    }

    void place(std::uint32_t part, std::uint32_t at, Account account) {
        --tries_;
        if (used_[at]) return;
        const double credit = credits_[part] = agreement_.of_parts(part, at);
        account.loss += 1 - credit;
        account.faults_left -= is_fault(credit) ? 1 : 0;
        if (is_hopeless(account)) return;
        images_[part] = at;
        for (const Link& link : learned_.links(part)) {
            if (images_[link.to] == no_part || is_given_up(learned_.reverse(link))) continue;
            const double weight = agreement_.weight(link),
                         agreed = agreement_.of_links(link, scene_.link(at, images_[link.to]));
            account.loss += weight - agreed * (credit + credits_[link.to]) / 2;
            account.faults_left -= is_fault(agreed / weight) ? 1 : 0;
        }
        if (!is_hopeless(account)) {
            used_[at] = true;
            placed_.push_back(part);
            grow(account);
            placed_.pop_back();
            used_[at] = false;
        }
        images_[part] = no_part;
    }

    /// The link with the fewest ways to go on in the scene, so that faults show early.
    LearnedLink next_link() const {
        LearnedLink best{no_part, nullptr};
        std::ptrdiff_t fewest = std::numeric_limits<std::ptrdiff_t>::max();
        for (auto part = placed_.rbegin(); part != placed_.rend() && fewest > 1; ++part) {
            for (const Link& link : learned_.links(*part)) {
                if (images_[link.to] != no_part || is_given_up(link)) continue;
                constexpr std::size_t hub = 16;
                const std::span<const Link> ways = scene_.links(images_[*part]);
                const std::ptrdiff_t count =
                    ways.size() > hub ? std::ssize(ways) : std::ranges::count_if(ways, [&](const Link& way) {
                        return !used_[way.to] && !is_fault(agreement_.of_parts(link.to, way.to));
                    });
                if (count < fewest) std::tie(best, fewest) = std::pair(LearnedLink{*part, &link}, count);
            }
        }
        return best;
    }

    void grow(Account account) {
        const auto [from, link] = next_link();
        if (link == nullptr) return start_next_piece(account);
        for (const Link& way : scene_.links(images_[from])) {
            if (is_hopeless(account)) return;
            place(link->to, way.to, account);
        }
        account = {account.loss + agreement_.weight(*link), account.faults_left - 1};
        if (is_hopeless(account)) return;
        given_up_.push_back(link);
        grow(account);
        given_up_.pop_back();
    }

    /// A piece that the learned pattern does not join to the rest may lie anywhere. One that was cut off from
    /// the rest by a missing relation is missing.
    void start_next_piece(Account account) {
        std::vector<bool> accounted(learned_.size());
        std::vector<std::uint32_t> reached = placed_;
        for (const std::uint32_t part : placed_) accounted[part] = true;
        for (std::size_t i = 0; i < reached.size(); ++i) {
            for (const Link& link : learned_.links(reached[i])) {
                if (!accounted[link.to]) reached.push_back(link.to);
                accounted[link.to] = true;
            }
        }
        const std::uint32_t part = std::find(accounted.begin(), accounted.end(), false) - accounted.begin();
        for (std::uint32_t step = 1; part < learned_.size() && step < scene_.size() && !is_hopeless(account);
             ++step) {
            place(part, (images_[placed_.front()] + step) % scene_.size(), account);
        }
        if (part == learned_.size() || account.faults_left > 0) keep();
    }

    void keep() {
        std::vector<double> credits(learned_.size());
        for (const std::uint32_t part : placed_) credits[part] = credits_[part];
        Candidate candidate =
            scored(agreement_, images_, credits, [](std::uint32_t, const Link&) { return 0.0; });
        const double loss = candidate.size * (1 - candidate.place.score);
        if (loss >= least_loss_) return;
        least_loss_ = loss - 1e-9;
        best_ = std::move(candidate);
    }

    const Agreement& agreement_;
    const SearchGraph &learned_, &scene_;
    Images images_;
    std::vector<double> credits_;
    std::vector<bool> used_;
    std::vector<std::uint32_t> placed_;
    std::vector<const Link*> given_up_;
    double bearable_loss_, least_loss_ = 0;
    std::int64_t tries_ = 0;
    std::optional<Candidate> best_;
};

/// The parts with the fewest look-alikes in the scene, then the best joined. No bearable faults hit them all.
std::vector<std::uint32_t> roots_of(const Agreement& agreement) {
    constexpr std::uint32_t most_sampled = 200;
    const SearchGraph& learned = agreement.learned;
    std::vector<std::tuple<double, std::ptrdiff_t, std::uint32_t>> ranked;
    for (std::uint32_t part = 0; part < learned.size(); ++part) {
        double alike = 0;
        for (std::uint32_t at = 0; at < agreement.scene.size();
             at += 1 + agreement.scene.size() / most_sampled)
            alike += agreement.of_parts(part, at);
        ranked.emplace_back(alike, -std::ssize(learned.links(part)), part);
    }
    std::ranges::sort(ranked);
    std::vector<std::uint32_t> roots(std::min(ranked.size(), most_roots));
    for (std::size_t i = 0; i < roots.size(); ++i) roots[i] = std::get<2>(ranked[i]);
    return roots;
}

}  // namespace

Candidates grown_in_scene(const Agreement& agreement) {
    const std::uint32_t size = agreement.learned.size();
    if (size == 0 || agreement.scene.size() < size / 2) return {};
    if (size > largest_grown_pattern) return {.list{}, .truncated = true};
    constexpr int most_failed_starts = 100;
    Grower grower(agreement);
    Candidates found;
    std::set<std::pair<std::uint32_t, std::uint32_t>> settled;
    int cut_short = 0;
    const std::vector<std::uint32_t> roots = roots_of(agreement);
    for (const std::uint32_t root : roots) {
        for (std::uint32_t at = 0; at < agreement.scene.size() && cut_short < most_failed_starts; ++at) {
            if (settled.contains({root, at})) continue;
            std::optional<Candidate> best = grower.best_from(root, at);
            cut_short += std::exchange(grower.truncated, false) ? 1 : 0;
            if (!best) continue;
            for (const std::uint32_t other : roots) {
                if (best->place.score == 1) settled.emplace(other, best->place.images[other]);
            }
            found.list.push_back(std::move(*best));
        }
    }
    found.truncated = cut_short > 0;
    return found;
}

}  // namespace claret::find
