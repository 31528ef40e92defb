#include "find/grower.hpp"

#include <utility>

namespace claret::find {
namespace {

bool is_fault(double agreement) {
    return agreement < 0.5;
}

}  // namespace

Grower::Grower(const Agreement& agreement)
    : agreement_(agreement),
      learned_(agreement.learned),
      scene_(agreement.scene),
      pieces_(learned_),
      images_(learned_.size(), no_part),
      credits_(learned_.size()),
      used_(scene_.size()) {}

std::optional<Candidate> Grower::best_from(std::uint32_t root, std::uint32_t at, Leeway leeway,
                                           std::int64_t effort) {
    least_loss_ = leeway.loss;
    effort_to_keep_ = agreement_.effort.left() - effort;
    if (!is_fault(agreement_.of_parts(root, at))) place(root, at, {0, leeway.faults, pieces_.piece_of[root]});
    return std::exchange(best_, std::nullopt);
}

bool Grower::is_hopeless(const Account& account) const {
    return account.faults_left < 0 || account.loss >= least_loss_ || was_cut_short();
}

bool Grower::is_given_up(const Link& link) const {
    return std::ranges::contains(given_up_, &link);
}

void Grower::place(std::uint32_t part, std::uint32_t at, Account account) {
    agreement_.effort.spend(5);
    if (used_[at]) return;
    const double credit = credits_[part] = agreement_.of_parts(part, at);
    account.loss += 1 - credit;
    account.faults_left -= is_fault(credit) ? 1 : 0;
    if (is_hopeless(account)) return;
    agreement_.effort.spend(20 + 15 * learned_.links(part).size());
    images_[part] = at;
    used_[at] = true;
    for (const Link& link : learned_.links(part)) {
        if (images_[link.to] == no_part || is_given_up(learned_.reverse(link))) continue;
        const double weight = agreement_.weight(link),
                     agreed = agreement_.of_links(link, scene_.link(at, images_[link.to]));
        account.loss += weight - agreed * (credit + credits_[link.to]) / 2;
        account.faults_left -= is_fault(agreed / weight) ? 1 : 0;
    }
    if (!is_hopeless(account) && links_without_a_way(part) <= account.faults_left) {
        placed_.push_back(part);
        grow(account);
        placed_.pop_back();
    }
    used_[at] = false;
    images_[part] = no_part;
}

/// How many more open neighbours a placed part has than its image has free ones. Each will be a fault.
int Grower::links_without_a_way(std::uint32_t part) const {
    int lacking = std::ranges::count_if(learned_.links(part),
                                        [&](const Link& link) { return images_[link.to] == no_part; });
    for (const Link& way : scene_.links(images_[part])) {
        if (lacking == 0) break;
        agreement_.effort.spend(2);
        lacking -= used_[way.to] ? 0 : 1;
    }
    return lacking;
}

/// The link with the fewest ways to go on in the scene, so that faults show early.
Grower::LearnedLink Grower::next_link() const {
    LearnedLink best{no_part, nullptr};
    std::ptrdiff_t fewest = std::numeric_limits<std::ptrdiff_t>::max();
    const std::uint32_t piece = pieces_.piece_of[placed_.back()];
    for (auto part = placed_.rbegin();
         part != placed_.rend() && pieces_.piece_of[*part] == piece && fewest > 1; ++part) {
        agreement_.effort.spend(5 + 3 * learned_.links(*part).size());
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

void Grower::grow(Account account) {
    const auto [from, link] = next_link();
    if (link == nullptr) return start_next_piece(account);
    for (const Link& way : scene_.links(images_[from])) {
        if (is_hopeless(account)) return;
        place(link->to, way.to, account);
    }
    account.loss += agreement_.weight(*link);
    --account.faults_left;
    if (is_hopeless(account)) return;
    given_up_.push_back(link);
    grow(account);
    given_up_.pop_back();
}

/// What a missing relation has cut off from the rest of a piece is missing too.
double Grower::cut_off_loss(std::uint32_t piece) const {
    double loss = 0;
    for (const std::uint32_t part : pieces_.parts[piece]) {
        agreement_.effort.spend(2);
        if (images_[part] != no_part) continue;
        agreement_.effort.spend(3 * learned_.links(part).size());
        loss += 1;
        for (const Link& link : learned_.links(part))
            loss += link.to <= part && images_[link.to] == no_part ? agreement_.weight(link) : 0;
    }
    return loss;
}

/// A piece that the learned pattern does not join to the rest may lie anywhere.
void Grower::start_next_piece(Account account) {
    account.loss += cut_off_loss(account.piece);
    if (is_hopeless(account)) return;
    const std::uint32_t root = placed_.front(), root_piece = pieces_.piece_of[root];
    account.piece = account.piece == root_piece ? 0 : account.piece + 1;
    if (account.piece == root_piece) ++account.piece;
    if (account.piece == pieces_.parts.size()) return keep();

    const std::uint32_t part = pieces_.parts[account.piece].front();
    // A part without relations takes the best free place, or all orders of such parts would be tried.
    const bool is_loose = learned_.links(part).empty();
    std::uint32_t best_place = no_part;
    double best_credit = -1;
    for (std::uint32_t step = 1; step < scene_.size() && best_credit < 1 && !is_hopeless(account); ++step) {
        const std::uint32_t at = (images_[root] + step) % scene_.size();
        agreement_.effort.spend(3);
        if (used_[at]) continue;
        if (!is_loose) {
            place(part, at, account);
        } else if (const double credit = agreement_.of_parts(part, at); credit > best_credit) {
            std::tie(best_place, best_credit) = std::pair(at, credit);
        }
    }
    if (best_place != no_part) place(part, best_place, account);
    if (account.faults_left > 0 && !is_hopeless(account)) keep();
}

void Grower::keep() {
    std::vector<double> credits(learned_.size());
    for (const std::uint32_t part : placed_) credits[part] = credits_[part];
    Candidate candidate =
        scored(agreement_, images_, credits, [](std::uint32_t, const Link&) { return 0.0; });
    const double loss = candidate.size * (1 - candidate.place.score);
    if (loss >= least_loss_) return;
    least_loss_ = loss - 1e-9;
    best_ = std::move(candidate);
}

}  // namespace claret::find
