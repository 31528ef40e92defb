#pragma once

#include <optional>

#include "find/pieces.hpp"
#include "find/scoring.hpp"

namespace claret::find {

/// What an occurrence may lack: how many faults, and how much of the full credit.
struct Leeway {
    int faults;
    double loss;
};

/// A branch and bound search. Each step takes a link from a placed part to an open one, and either places the
/// open part across a link of the scene or gives the link up.
class Grower {
public:
    explicit Grower(const Agreement& agreement);

    /// The best occurrence that has `root` at `at`, as far as `effort` of the agreement's goes.
    std::optional<Candidate> best_from(std::uint32_t root, std::uint32_t at, Leeway leeway,
                                       std::int64_t effort);
    /// Whether that search ran out of effort.
    bool was_cut_short() const { return agreement_.effort.left() < effort_to_keep_; }

private:
    struct Account {
        double loss;
        int faults_left;
        std::uint32_t piece;  ///< The one that is growing.
    };
    using LearnedLink = std::pair<std::uint32_t, const Link*>;

    bool is_hopeless(const Account& account) const;
    bool is_given_up(const Link& link) const;
    void place(std::uint32_t part, std::uint32_t at, Account account);
    int links_without_a_way(std::uint32_t part) const;
    LearnedLink next_link() const;
    void grow(Account account);
    double cut_off_loss(std::uint32_t piece) const;
    void start_next_piece(Account account);
    void keep();

    const Agreement& agreement_;
    const SearchGraph &learned_, &scene_;
    const Pieces pieces_;
    Images images_;
    std::vector<double> credits_;
    std::vector<bool> used_;
    std::vector<std::uint32_t> placed_;
    std::vector<const Link*> given_up_;
    double least_loss_ = 0;
    std::int64_t effort_to_keep_ = 0;
    std::optional<Candidate> best_;
};

}  // namespace claret::find
