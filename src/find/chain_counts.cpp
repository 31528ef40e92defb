#include "find/chain_counts.hpp"

#include <bit>

#include "support/random.hpp"

namespace claret::find {
namespace {

template <class RowOf>
std::vector<std::uint32_t> columns_in_all(std::size_t width, std::size_t rows, const RowOf& row_of) {
    std::vector<std::uint32_t> columns;
    for (std::uint32_t column = 0; column < width; ++column) {
        std::uint32_t row = 0;
        while (row < rows && !std::isnan(row_of(row)[column])) ++row;
        if (row == rows) columns.push_back(column);
    }
    return columns;
}

class ChainWalker {
public:
    ChainWalker(const SearchGraph& graph, const SharedColumns& columns) : on_chain_(graph.size()) {
        for (std::uint32_t part = 0; part < graph.size(); ++part)
            labels_.push_back(label_of(graph.part(part), columns.of_parts));
        for (std::uint32_t part = 0; part < graph.size(); ++part) {
            for (const Link& link : graph.links(part)) {
                for (const std::uint32_t relation : graph.arcs(link)) {
                    const std::uint64_t label = label_of(graph.relation(relation), columns.of_relations);
                    steps_.push_back({link.to, scramble(label) ^ labels_[link.to]});
                }
            }
            starts_.push_back(steps_.size());
        }
    }

    /// False if there are too many chains of that length, which is never so for a length of 1.
    bool count(std::size_t longest, std::vector<std::uint32_t>& counts, std::vector<ChainMarks>& marks) {
        const auto size = static_cast<std::int64_t>(labels_.size() + steps_.size());
        allowance_ = size + std::min<std::int64_t>(200 * size, 20'000'000);
        longest_ = longest;
        counts.assign((longest + 1) * ChainCounts::kinds_per_length, 0);
        counts_ = counts.data();
        marks.assign(labels_.size(), {});
        for (std::uint32_t part = 0; part < labels_.size() && allowance_ >= 0; ++part) {
            walk(part, labels_[part], 0, marks[part]);
            // Of chains that were not counted, any may be there.
            std::fill(marks[part].begin() + 2 * (longest + 1), marks[part].end(), ~std::uint64_t{0});
        }
        return allowance_ >= 0;
    }

private:
    struct Step {
        std::uint32_t to;
        std::uint64_t label;
    };

    void walk(std::uint32_t part, std::uint64_t hash, std::size_t length, ChainMarks& marks) {
        [[assume(length <= longest_counted_chain)]];
        ++counts_[length * ChainCounts::kinds_per_length + (hash >> 56U)];
        const std::uint64_t mark = std::uint64_t{1} << (hash >> 50U) % 64;
        marks[2 * length + 1] |= marks[2 * length] & mark;
        marks[2 * length] |= mark;
        if (length == longest_) return;
        allowance_ -= starts_[part + 1] - starts_[part];
        if (allowance_ < 0) return;
        on_chain_[part] = 1;
        for (std::uint32_t i = starts_[part]; i < starts_[part + 1]; ++i) {
            const auto [to, label] = steps_[i];
            if (on_chain_[to] == 0)
                walk(to, (std::rotl(hash, 23) ^ label) * 0x9e3779b97f4a7c15U, length + 1, marks);
        }
        on_chain_[part] = 0;
    }

    std::vector<std::uint64_t> labels_;
    std::vector<Step> steps_;
    std::vector<std::uint32_t> starts_{0}, on_chain_;
    std::uint32_t* counts_ = nullptr;
    std::size_t longest_ = 0;
    std::int64_t allowance_ = 0;
};

}  // namespace

std::uint64_t label_of(Row row, const std::vector<std::uint32_t>& columns) {
    std::uint64_t label = 1;
    for (const std::uint32_t column : columns)
        label = scramble(label ^ std::bit_cast<std::uint64_t>(row[column]));
    return label;
}

SharedColumns::SharedColumns(const SearchGraph& learned, const Schema& schema)
    : of_parts(columns_in_all(schema.parts.size(), learned.size(), [&](auto i) { return learned.part(i); })),
      of_relations(columns_in_all(schema.relations.size(), learned.relation_count(),
                                  [&](auto i) { return learned.relation(i); })) {}

ChainCounts::ChainCounts(const SearchGraph& graph, const SharedColumns& columns) {
    ChainWalker walker(graph, columns);
    std::size_t longest = longest_counted_chain;
    while (!walker.count(longest, counts_, marks_)) --longest;
}

ChainNeeds::ChainNeeds(const ChainCounts& learned) : marks_(learned.marks()) {
    const std::vector<std::uint32_t>& counts = learned.counts();
    // Long chains are the rarest, so they refuse a scene soonest.
    for (std::uint32_t kind = counts.size(); kind-- > 0;) {
        if (counts[kind] > 0) needs_.push_back({kind, counts[kind]});
    }
    const std::size_t lengths = counts.size() / ChainCounts::kinds_per_length;
    for (ChainMarks& marks : marks_) std::fill(marks.begin() + 2 * lengths, marks.end(), 0);
}

}  // namespace claret::find
