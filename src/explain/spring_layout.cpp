// GCC takes the optional inside Boost's edge iterators for uninitialised.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/kamada_kawai_spring_layout.hpp>
#include <complex>

#include "explain/layout.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

using Links = boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS, boost::no_property,
                                    boost::property<boost::edge_weight_t, double>>;
using Square = std::vector<std::vector<double>>;

/// At every step Boost's layout sums an energy over all pairs of parts, and never reads it. Nothing else
/// calls `distance`, and with this one the compiler can drop the sum.
struct Plane : boost::convex_topology<2> {
    static double distance(const point_type& /*from*/, const point_type& /*to*/) { return 0; }
};

std::size_t guided_parts(const Guide& guide) {
    return guide.size() - std::count(guide.begin(), guide.end(), std::nullopt);
}

/// Kamada-Kawai layouts of one connected piece, which hold each pair of parts as far apart as their path is
/// long. They settle in the nearest minimum, so the start decides whether a ring comes out twisted.
class Springs {
public:
    explicit Springs(const Links& links)
        : links_(links), size_(num_vertices(links)), steps_(size_, std::vector<double>(size_)) {
        boost::johnson_all_pairs_shortest_paths(links, steps_);
    }

    std::vector<Point> best_layout(const Guide& guide) {
        std::vector<Point> best;
        double least_strain = std::numeric_limits<double>::infinity();
        const auto consider = [&](const std::vector<Point>& start, double handicap) {
            for (const std::vector<Point>& places : {start, relaxed(start)}) {  // relaxing can diverge
                const double strain = handicap * strain_of(places);
                if (strain < least_strain) std::tie(least_strain, best) = std::pair(strain, places);
            }
        };
        // Two patterns that look alike are worth some strain.
        if (2 * guided_parts(guide) > size_) consider(guided_start(guide), 0.7);
        const std::size_t attempts = std::clamp<std::size_t>(200 / size_, 1, 6);
        for (std::size_t attempt = 0; attempt < attempts; ++attempt) consider(spread_start(), 1);
        return best;
    }

private:
    /// Parts that start in one place would stay there.
    Point jitter() { return Point{random_.fraction() - 0.5, random_.fraction() - 0.5} * 0.6; }

    /// Each axis runs between two distant parts.
    std::vector<Point> spread_start() {
        std::vector<double> nearest = steps_[random_.below(size_)];
        std::array<std::size_t, 4> poles{};
        for (std::size_t i = 0; i < poles.size(); ++i) {
            poles[i] = std::ranges::max_element(nearest) - nearest.begin();
            for (std::size_t part = 0; part < size_; ++part)
                nearest[part] = std::min(i == 0 ? size_ : nearest[part], steps_[poles[i]][part]);
        }
        std::vector<Point> places;
        for (const std::vector<double>& to : steps_)
            places.push_back(Point{to[poles[0]] - to[poles[1]], to[poles[2]] - to[poles[3]]} * 0.5 +
                             jitter());
        return places;
    }

    std::vector<Point> guided_start(const Guide& guide) {
        std::vector<Point> places;
        for (const std::vector<double>& to : steps_) {
            std::size_t nearest = size_;
            for (std::size_t part = 0; part < size_; ++part) {
                if (guide[part] && (nearest == size_ || to[part] < to[nearest])) nearest = part;
            }
            places.push_back(guide[nearest].value_or(Point{}) + jitter() * (0.1 + to[nearest]));
        }
        return places;
    }

    std::vector<Point> relaxed(std::vector<Point> places) const {
        std::vector<Plane::point_type> moving(size_);
        for (std::size_t part = 0; part < size_; ++part) {
            for (int axis = 0; axis < 2; ++axis) moving[part][axis] = places[part][axis];
        }
        // Boost asks this both after each step of one part and, as `overall`, before choosing the next part.
        const auto done = [moves = 40 * size_, steps = 0](double force, auto, const auto&,
                                                          bool overall) mutable {
            if (!overall) return ++steps % 2 == 0;
            return moves-- == 0 || !(force > 0.005);
        };
        boost::kamada_kawai_spring_layout(links_, moving.data(), get(boost::edge_weight, links_), Plane(),
                                          boost::edge_length(1.0), done);
        for (std::size_t part = 0; part < size_; ++part) places[part] = {moving[part][0], moving[part][1]};
        return places;
    }

    double strain_of(const std::vector<Point>& places) const {
        double strain = 0;
        for (std::size_t a = 0; a < size_; ++a) {
            for (std::size_t b = 0; b < a; ++b)
                strain += std::pow(length(places[a] - places[b]) / steps_[a][b] - 1, 2);
        }
        return strain;
    }

    const Links& links_;
    std::size_t size_;
    Square steps_;
    Random random_{0, 0};
};

/// Turns and mirrors the places to agree best with the guide or, without one, to lie flat.
void orient(std::vector<Point>& places, const Guide& guide) {
    const bool guided = guided_parts(guide) > 1;
    const auto as_complex = [](const Point& point) { return std::complex(point.x, point.y); };
    std::complex<double> centre, turn, mirrored_turn;
    double count = 0;
    for (std::size_t part = 0; part < places.size(); ++part) {
        if (!guided || guide[part]) centre += (as_complex(places[part]) - centre) / ++count;
    }
    for (std::size_t part = 0; part < places.size(); ++part) {
        const std::complex<double> own = as_complex(places[part]) - centre;
        const std::complex<double> goal = guided ? as_complex(guide[part].value_or(Point{})) : std::conj(own);
        turn += goal * std::conj(own);
        mirrored_turn += goal * own;
    }
    const bool mirror = guided && std::abs(mirrored_turn) > std::abs(turn);
    const double angle = std::arg(mirror ? mirrored_turn : turn) / (guided ? 1 : 2);
    for (Point& place : places) {
        const std::complex<double> turned =
            std::polar(1.0, angle) * as_complex({place.x, mirror ? -place.y : place.y});
        place = {turned.real(), turned.imag()};
    }
}

struct Piece {
    std::vector<std::uint32_t> parts;
    Links links;
    Guide guide;
    std::vector<Point> places;
};

/// The connected pieces, largest first.
std::vector<Piece> pieces_of(const Pattern& pattern, const Guide& guide) {
    Links links(pattern.part_count());
    for (const Relation& relation : pattern.relations()) {
        if (relation.source != relation.target) add_edge(relation.source, relation.target, 1.0, links);
    }
    std::vector<std::size_t> piece_of(pattern.part_count()), index_in_piece(pattern.part_count());
    std::vector<Piece> pieces(boost::connected_components(links, piece_of.data()));
    for (std::uint32_t part = 0; part < pattern.part_count(); ++part) {
        Piece& piece = pieces[piece_of[part]];
        index_in_piece[part] = add_vertex(piece.links);
        piece.parts.push_back(part);
        piece.guide.push_back(guide.empty() ? std::nullopt : guide[part]);
    }
    for (const auto& link : boost::make_iterator_range(edges(links))) {
        const std::size_t from = source(link, links), to = target(link, links);
        add_edge(index_in_piece[from], index_in_piece[to], 1.0, pieces[piece_of[from]].links);
    }
    std::ranges::stable_sort(pieces, std::greater(), [](const Piece& piece) { return piece.parts.size(); });
    return pieces;
}

}  // namespace

std::vector<Point> spring_layout(const Pattern& pattern, const Guide& guide) {
    std::vector<Piece> pieces = pieces_of(pattern, guide);
    double area = 0, widest = 0;
    for (Piece& piece : pieces) {
        piece.places = Springs(piece.links).best_layout(piece.guide);
        orient(piece.places, piece.guide);
        const Point size = Bounds::of(piece.places).size;
        area += (size.x + 1) * (size.y + 1);
        widest = std::max(widest, size.x);
    }
    const double row_width = std::max(widest, std::sqrt(area));
    std::vector<Point> places(pattern.part_count());
    Point next;
    double next_row = 0;
    for (const Piece& piece : pieces) {
        const Bounds bounds = Bounds::of(piece.places);
        if (next.x + bounds.size.x > row_width) next = {0, next_row};
        for (std::size_t i = 0; i < piece.parts.size(); ++i)
            places[piece.parts[i]] = piece.places[i] - bounds.corner + next;
        next.x += bounds.size.x + 1;
        next_row = std::max(next_row, next.y + bounds.size.y + 1);
    }
    return places;
}

}  // namespace claret
