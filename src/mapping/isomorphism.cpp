#include "mapping/isomorphism.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "support/random.hpp"

namespace claret {
namespace {

/// Colour refinement of both patterns in step. A cell is the same range in each pattern's order of parts, and
/// holds parts that nothing has told apart yet. Where refinement ends, a pair is guessed, and undone if need
/// be.
class IsomorphismSearch {
public:
    bool run(std::uint64_t Marks::* mark, Pairing& pairing) {
        start(mark, pairing);
        if (!split_touched() || !refine() || !guess_the_rest()) return false;
        pairing.clear();
        for (const Cell& cell : cells_) pairing.add(sides_[0].order[cell.begin], sides_[1].order[cell.begin]);
        return true;
    }

private:
    struct Cell {
        std::uint32_t begin, end, parent;
        bool queued;

        std::uint32_t size() const { return end - begin; }
    };
    struct Side {
        const Outline* outline = nullptr;
        std::vector<std::uint32_t> order, place, cell, touched;
        std::vector<std::uint64_t> tally;  // zero unless touched

        void touch(std::uint32_t part, std::uint64_t hash) {
            if (tally[part] == 0) touched.push_back(part);
            tally[part] += (hash >> 24U) + 1;  // too small for any sum to wrap around to zero
        }
        std::pair<std::uint32_t, std::uint64_t> rank(std::uint32_t part) const {
            return {cell[part], tally[part]};
        }
        void move(std::uint32_t part, std::uint32_t to) {
            const std::uint32_t displaced = order[to];
            std::swap(order[place[part]], order[to]);
            std::swap(place[part], place[displaced]);
        }
    };
    struct Guess {
        std::uint32_t cell, cell_count, learned, first_unknown;
        std::uint32_t failures = 0;
        std::vector<std::uint32_t> untried{};
    };

    void start(std::uint64_t Marks::* mark, const Pairing& pairing) {
        mark_ = mark;
        sides_[0].outline = &pairing.learned();
        sides_[1].outline = &pairing.unknown();
        const std::uint32_t size = pairing.learned().size();
        work_left_ = 4'000'000 + 256 * std::int64_t(size + pairing.learned().link_count());
        cells_.assign(1, {0, size, 0, true});
        queue_.assign(1, 0);
        guesses_.clear();
        for (Side& side : sides_) {
            side.order.resize(size);
            std::ranges::iota(side.order, 0);
            side.place = side.order;
            side.cell.assign(size, 0);
            side.tally.assign(size, 0);
            side.touched.clear();
            for (std::uint32_t part = 0; part < size; ++part)
                side.touch(part, scramble(side.outline->marks[part].*mark));
        }
    }

    void enqueue(std::uint32_t cell) {
        if (!std::exchange(cells_[cell].queued, true)) queue_.push_back(cell);
    }

    /// Gives each run of equal tallies among the touched parts [begin, end), all of one cell, a cell of its
    /// own.
    void split_cell(std::size_t begin, std::size_t end) {
        const Side& first = sides_[0];
        const std::uint32_t parent = first.cell[first.touched[begin]], first_new = cells_.size();
        for (std::size_t run = begin, next = begin; run < end; run = next) {
            while (next < end && first.tally[first.touched[next]] == first.tally[first.touched[run]]) ++next;
            if (next - run == cells_[parent].size()) break;
            const std::uint32_t old_end = cells_[parent].end, new_end = cells_[parent].end -= next - run;
            for (Side& side : sides_) {
                for (std::size_t i = run; i < next; ++i) {
                    side.move(side.touched[i], new_end + (i - run));
                    side.cell[side.touched[i]] = cells_.size();
                }
            }
            cells_.push_back({new_end, old_end, parent, false});
        }
        // The largest piece tells nothing that the others and the former whole do not (Hopcroft).
        const bool may_spare = !cells_[parent].queued;
        std::uint32_t spared = parent;
        for (std::uint32_t cell = first_new; cell < cells_.size(); ++cell) {
            const bool is_larger = may_spare && cells_[cell].size() > cells_[spared].size();
            enqueue(is_larger ? std::exchange(spared, cell) : cell);
        }
    }

    /// False if the two patterns would split differently.
    bool split_touched() {
        for (Side& side : sides_)
            std::ranges::sort(side.touched, {}, [&](std::uint32_t part) { return side.rank(part); });
        const auto& [first, second] = sides_;
        const bool alike = std::ranges::equal(first.touched, second.touched, [&](auto one, auto other) {
            return sides_[0].rank(one) == sides_[1].rank(other);
        });
        for (std::size_t begin = 0, end = 0; alike && begin < first.touched.size(); begin = end) {
            const std::uint32_t cell = first.cell[first.touched[begin]];
            while (end < first.touched.size() && first.cell[first.touched[end]] == cell) ++end;
            split_cell(begin, end);
        }
        for (Side& side : sides_) {
            for (const std::uint32_t part : side.touched) side.tally[part] = 0;
            side.touched.clear();
        }
        return alike;
    }

    bool refine() {
        bool alike = true;
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            Cell& cell = cells_[queue_[next]];
            cell.queued = false;
            if (!alike) continue;
            for (Side& side : sides_) {
                for (const std::uint32_t part : std::span(side.order).subspan(cell.begin, cell.size())) {
                    const auto links = side.outline->links_of(part);
                    for (const Link& link : links) side.touch(link.to, link.marks.*mark_);
                    work_left_ -= std::ssize(links) + 1;
                }
            }
            alike = split_touched();
        }
        queue_.clear();
        return alike;
    }

    bool try_pair(std::uint32_t learned, std::uint32_t unknown) {
        sides_[0].touch(learned, 0);
        sides_[1].touch(unknown, 0);
        return split_touched() && refine();
    }

    void merge_back(std::uint32_t cell_count) {
        for (; cells_.size() > cell_count; cells_.pop_back()) {
            const Cell& cell = cells_.back();
            for (Side& side : sides_) {
                for (std::uint32_t i = cell.begin; i < cell.end; ++i) side.cell[side.order[i]] = cell.parent;
            }
            cells_[cell.parent].end = cell.end;
        }
    }

    /// Replaces the latest guess that has an alternative left.
    bool guess_again() {
        while (!guesses_.empty() && work_left_ > 0) {
            Guess& guess = guesses_.back();
            merge_back(guess.cell_count);
            const Cell cell = cells_[guess.cell];
            const auto members = std::span(sides_[1].order).subspan(cell.begin, cell.size());
            // Listing a large cell at every small mishap would take quadratic time, so chance goes first.
            if (++guess.failures <= cell.size() / 64) {
                if (try_pair(guess.learned, members[scramble(work_left_) % members.size()])) return true;
                continue;
            }
            if (guess.failures == cell.size() / 64 + 1) {
                std::ranges::remove_copy(members, std::back_inserter(guess.untried), guess.first_unknown);
            }
            if (guess.untried.empty()) {
                guesses_.pop_back();
                continue;
            }
            const std::uint32_t unknown = guess.untried.back();
            guess.untried.pop_back();
            if (try_pair(guess.learned, unknown)) return true;
        }
        return false;
    }

    bool guess_the_rest() {
        for (std::uint32_t cell = 0; cell < cells_.size();) {
            if (cells_[cell].size() == 1) {
                ++cell;
                continue;
            }
            const std::uint32_t last = cells_[cell].end - 1;
            const Guess& guess = guesses_.emplace_back(
                Guess{cell, std::uint32_t(cells_.size()), sides_[0].order[last], sides_[1].order[last]});
            if (!try_pair(guess.learned, guess.first_unknown) && !guess_again()) return false;
            cell = guesses_.back().cell;
        }
        return true;
    }

    std::uint64_t Marks::* mark_ = nullptr;
    std::array<Side, 2> sides_;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> queue_;
    std::vector<Guess> guesses_;
    std::int64_t work_left_ = 0;
};

}  // namespace

bool find_isomorphism(std::uint64_t Marks::* mark, Pairing& pairing) {
    const Outline &learned = pairing.learned(), &unknown = pairing.unknown();
    if (learned.whole.*mark != unknown.whole.*mark || learned.size() != unknown.size()) return false;
    thread_local IsomorphismSearch search;
    return search.run(mark, pairing);
}

}  // namespace claret
