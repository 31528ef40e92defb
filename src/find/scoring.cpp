#include "find/scoring.hpp"

namespace claret::find {
namespace {

double reach_of(const Column& column, std::vector<double> values) {
    if (column.categorical || values.empty()) return 0;
    std::ranges::sort(values);
    constexpr double share_of_a_constant = 0.5;
    if (values.front() == values.back()) return share_of_a_constant * std::abs(values.front());
    if (column.labelling) {
        double gap = values.back() - values.front();
        for (std::size_t i = 1; i < values.size(); ++i) {
            if (values[i] > values[i - 1]) gap = std::min(gap, values[i] - values[i - 1]);
        }
        return gap;
    }
    // Half the range between these quantiles is a normal standard deviation, and outliers leave it alone.
    const std::size_t tail = values.size() * 16 / 100;
    const double spread = values[values.size() - 1 - tail] / 2 - values[tail] / 2;
    return spread > 0 ? spread : values.back() / 8 - values.front() / 8;
}

template <class EachRow>
std::vector<double> reaches_of(const UserColumns& columns, const EachRow& each_row) {
    std::vector<double> reaches;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        std::vector<double> values;
        each_row([&](Row row) {
            if (!std::isnan(row[index])) values.push_back(row[index]);
        });
        reaches.push_back(reach_of(columns.columns()[index], std::move(values)));
    }
    return reaches;
}

}  // namespace

AttributeReach::AttributeReach(const std::vector<SearchGraph>& learned, const Schema& schema) {
    of_parts = reaches_of(schema.parts, [&](const auto& take) {
        for (const SearchGraph& graph : learned) {
            for (std::uint32_t i = 0; i < graph.size(); ++i) take(graph.part(i));
        }
    });
    of_relations = reaches_of(schema.relations, [&](const auto& take) {
        for (const SearchGraph& graph : learned) {
            for (std::uint32_t i = 0; i < graph.relation_count(); ++i) take(graph.relation(i));
        }
    });
}

double Agreement::of_rows(Row wanted, Row held, const std::vector<double>& reach) const {
    effort.spend(10 + 3 * wanted.size());
    double agreed = 0, asked = 0;
    for (std::size_t column = 0; column < wanted.size(); ++column) {
        if (std::isnan(wanted[column])) continue;
        asked += 1;
        const double gap = std::abs(wanted[column] - held[column]);
        if (gap == 0) {
            agreed += 1;
        } else if (gap < reach[column]) {
            agreed += 1 - (gap / reach[column]) * (gap / reach[column]);
        }
    }
    return asked == 0 ? 1 : floor_ + (1 - floor_) * agreed / asked;
}

double Agreement::of_arcs(const Link& link, const Link& held) const {
    const auto wanted = learned.arcs(link), offered = scene.arcs(held);
    const auto of_pair = [&](std::size_t i, std::size_t j) {
        return of_rows(learned.relation(wanted[i]), scene.relation(offered[j]), reach_.of_relations);
    };
    if (wanted.empty() || offered.empty()) return 0;
    if (wanted.size() == 1 && offered.size() == 1) return of_pair(0, 0);
    // Parallel arcs pair up greedily, the best agreeing first.
    std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
    constexpr std::size_t most_parallel = 64;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        for (std::size_t step = 0; step < std::min(offered.size(), most_parallel); ++step) {
            const std::size_t j = (i + step) % offered.size();
            pairs.emplace_back(-of_pair(i, j), step, i);
        }
    }
    effort.spend(100 + 60 * pairs.size() + offered.size() / 64);
    std::ranges::sort(pairs);
    std::vector<bool> placed(wanted.size()), taken(offered.size());
    double sum = 0;
    for (const auto& [negated, step, i] : pairs) {
        const std::size_t j = (i + step) % offered.size();
        if (placed[i] || taken[j]) continue;
        placed[i] = taken[j] = true;
        sum -= negated;
    }
    return sum;
}

double Agreement::of_links(const Link& link, const Link* held) const {
    if (held == nullptr) return 0;
    const Link& back = learned.reverse(link);
    return weight(link) * (of_arcs(link, *held) + of_arcs(back, scene.reverse(*held))) /
           (link.arc_count + back.arc_count);
}

double Agreement::full_credit() const {
    double credit = learned.size();
    for (std::uint32_t part = 0; part < learned.size(); ++part) {
        for (const Link& link : learned.links(part)) credit += link.to <= part ? weight(link) : 0;
    }
    return credit;
}

}  // namespace claret::find
