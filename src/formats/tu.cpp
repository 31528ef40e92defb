#include "formats/tu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "claret/error.hpp"
#include "formats/batches.hpp"
#include "formats/file_kinds.hpp"
#include "formats/limits.hpp"
#include "formats/tu_table.hpp"
#include "formats/values.hpp"

namespace claret {
namespace {

constexpr std::string_view tu_edge_ending = "_A.txt";
constexpr std::array tu_companion_parts{"graph_indicator", "graph_labels", "graph_attributes", "node_labels",
                                        "node_attributes", "edge_labels",  "edge_attributes"};

/// The path of DS_A.txt up to the end of DS.
std::string tu_prefix(const std::filesystem::path& edge_file) {
    return edge_file.native().substr(0, edge_file.native().rfind(tu_edge_ending));
}

std::filesystem::path tu_file(const std::filesystem::path& edge_file, std::string_view part) {
    const std::string plain = fmt::format("{}_{}.txt", tu_prefix(edge_file), part);
    return std::filesystem::exists(plain + ".gz") && !std::filesystem::exists(plain) ? plain + ".gz" : plain;
}

/// The rows of a table, grouped by the graph that they belong to, in the order of the file.
class RowsByGraph {
public:
    RowsByGraph() = default;

    template <class GraphOf>
    RowsByGraph(std::size_t rows, std::size_t graphs, const GraphOf& graph_of)
        : starts_(graphs + 2), rows_(rows) {
        for (std::size_t row = 0; row < rows; ++row) ++starts_[graph_of(row) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::size_t row = 0; row < rows; ++row) rows_[starts_[graph_of(row) + 1]++] = row;
    }

    std::span<const std::uint32_t> of(std::size_t graph) const {
        return {rows_.data() + starts_[graph], rows_.data() + starts_[graph + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> rows_;
};

/// The labels and attributes of all nodes, or of all edges.
class TuValues {
public:
    TuValues() = default;

    TuValues(const std::filesystem::path& edge_file, std::string_view kind,
             const TuTable<std::uint32_t>& owners)
        : labels_(read_tu_labels(tu_file(edge_file, fmt::format("{}_labels", kind)), kind == "node")),
          reals_(read_tu_reals(tu_file(edge_file, fmt::format("{}_attributes", kind)))) {
        check_rows(labels_, owners);
        check_rows(reals_, owners);
        for (std::size_t i = 0; i < labels_.width; ++i) {
            const std::size_t number = labels_.is_history ? i / 2 : i;
            label_names_.push_back((is_time(i) ? "time" : "label") +
                                   (number == 0 ? "" : fmt::to_string(number)));
        }
        const bool is_position = kind == "node" && is_position_list("pos", reals_.width);
        for (std::size_t i = 0; i < reals_.width; ++i)
            real_names_.push_back(entry_name("attributes", i, is_position));
    }

    template <class Set>
    void give(std::size_t row, const Set& set) const {
        for (std::size_t i = 0; i < labels_.width; ++i) {
            const std::string& word = labels_.words[labels_.row(row)[i]];
            if (const std::optional<double> time = is_time(i) ? parse_real(word) : std::nullopt) {
                set(label_names_[i], *time);
            } else if (!word.empty()) {
                set(label_names_[i], word);
            }
        }
        for (std::size_t i = 0; i < reals_.width; ++i) set(real_names_[i], reals_.row(row)[i]);
    }

    /// Some total order, in which rows with the same values are equal.
    int compare(std::size_t a, std::size_t b) const {
        const auto compare_in = [&](const auto& table) {
            return table.width == 0
                       ? 0
                       : std::memcmp(table.row(a).data(), table.row(b).data(), table.row(a).size_bytes());
        };
        const int by_labels = compare_in(labels_);
        return by_labels != 0 ? by_labels : compare_in(reals_);
    }

private:
    bool is_time(std::size_t column) const { return labels_.is_history && column % 2 == 0; }

    template <class Table>
    static void check_rows(const Table& table, const TuTable<std::uint32_t>& owners) {
        if (table.rows() == owners.rows() || !exists(table.path)) return;
        throw InputError(fmt::format("{}: it has {} lines, but {} has {}", table.path.string(), table.rows(),
                                     owners.path.filename().string(), owners.rows()));
    }

    TuLabels labels_;
    TuTable<double> reals_;
    std::vector<std::string> label_names_;
    std::vector<std::string> real_names_;
};

class TuDataSet {
public:
    TuDataSet(const std::filesystem::path& edge_file, const ReadOptions& options)
        : name_(std::filesystem::path(tu_prefix(edge_file)).filename()),
          classes_(read_tu_labels(tu_file(edge_file, "graph_labels"))),
          wants_classes_(uses_default_class(options) && classes_.width > 0) {
        if (classes_.width > 1)
            throw InputError(fmt::format("{}: expected one class on each line but found {}",
                                         classes_.path.string(), classes_.width));
        if (classes_.rows() > max_tu_graphs)
            throw InputError(fmt::format("{}: more than {} graphs, which is the limit",
                                         classes_.path.string(), max_tu_graphs));
        const bool has_classes = exists(classes_.path);
        const auto graph_of = read_tu_numbers(tu_file(edge_file, "graph_indicator"), 1,
                                              has_classes ? classes_.rows() : max_tu_graphs, "graph");
        size_ =
            has_classes || graph_of.values.empty() ? classes_.rows() : std::ranges::max(graph_of.values) + 1;
        arcs_ =
            read_tu_numbers(edge_file, 2, graph_of.rows(), "node", [&](std::span<const std::uint32_t> ends) {
                if (graph_of.values[ends[0]] != graph_of.values[ends[1]])
                    throw InputError(
                        fmt::format("nodes {} and {} belong to different graphs", ends[0] + 1, ends[1] + 1));
            });
        node_values_ = {edge_file, "node", graph_of};
        edge_values_ = {edge_file, "edge", arcs_};
        nodes_ = {graph_of.rows(), size_, [&](std::size_t node) { return graph_of.values[node]; }};
        lines_ = {arcs_.rows(), size_, [&](std::size_t line) { return graph_of.values[arcs_.row(line)[0]]; }};

        roles_.resize(arcs_.rows());
        parallel_each(size_, [&](std::size_t graph) { find_roles(graph); });
        directed_ = std::ranges::contains(roles_, Role::one_way);
    }

    std::size_t size() const { return size_; }

    Pattern pattern(std::size_t graph) const {
        const std::string origin = fmt::format("{}: graph {}", arcs_.path.string(), graph + 1);
        PatternBuilder builder;
        try {
            add_contents(graph, builder);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", origin, error.what()));
        }
        Pattern pattern = std::move(builder).build();
        pattern.name = fmt::format("{}-{}", name_, graph + 1);
        pattern.origin = origin;
        if (wants_classes_) add_class(pattern.classes, classes_.words[classes_.values[graph]]);
        return pattern;
    }

private:
    /// What a line of DS_A.txt is among the lines with the same two nodes and the same values.
    enum class Role : std::uint8_t { repeat, one_way, first, way_back };

    void find_roles(std::size_t graph) {
        const auto compare = [&](std::uint32_t a, std::uint32_t b) {
            const auto by_ends = std::minmax(arcs_.row(a)[0], arcs_.row(a)[1]) <=>
                                 std::minmax(arcs_.row(b)[0], arcs_.row(b)[1]);
            return std::is_neq(by_ends) ? by_ends : edge_values_.compare(a, b) <=> 0;
        };
        std::vector<std::uint32_t> lines(lines_.of(graph).begin(), lines_.of(graph).end());
        std::ranges::stable_sort(lines,
                                 [&](std::uint32_t a, std::uint32_t b) { return std::is_lt(compare(a, b)); });
        for (auto line = lines.begin(); line != lines.end();) {
            const std::uint32_t first = *line;
            const std::span<const std::uint32_t> ends = arcs_.row(first);
            roles_[first] = ends[0] == ends[1] ? Role::first : Role::one_way;
            for (++line; line != lines.end() && std::is_eq(compare(first, *line)); ++line) {
                if (roles_[first] != Role::one_way || arcs_.row(*line)[0] == ends[0]) continue;
                roles_[first] = Role::first;
                roles_[*line] = Role::way_back;
            }
        }
    }

    void add_contents(std::size_t graph, PatternBuilder& builder) const {
        const std::span<const std::uint32_t> nodes = nodes_.of(graph);
        for (const std::uint32_t node : nodes) {
            const std::uint32_t part = builder.add_part(fmt::to_string(node + 1));
            node_values_.give(node, [&](std::string_view name, Value value) {
                builder.set_part_attribute(part, name, std::move(value));
            });
        }
        const auto part_of = [&](std::uint32_t node) {
            return std::ranges::lower_bound(nodes, node) - nodes.begin();
        };
        for (const std::uint32_t line : lines_.of(graph)) {
            if (roles_[line] == Role::repeat || (roles_[line] == Role::way_back && !directed_)) continue;
            const std::uint32_t relation =
                builder.add_relation(part_of(arcs_.row(line)[0]), part_of(arcs_.row(line)[1]), directed_);
            edge_values_.give(line, [&](std::string_view name, Value value) {
                builder.set_relation_attribute(relation, name, std::move(value));
            });
        }
    }

    std::string name_;
    TuLabels classes_;
    bool wants_classes_;
    std::size_t size_ = 0;
    TuTable<std::uint32_t> arcs_;
    TuValues node_values_, edge_values_;
    RowsByGraph nodes_, lines_;
    std::vector<Role> roles_;
    bool directed_ = false;
};

}  // namespace

bool is_tu_edge_file(const std::filesystem::path& path) {
    const std::string& name = path.native();
    if (!name.ends_with(tu_edge_ending) && !name.ends_with(std::string(tu_edge_ending) + ".gz")) return false;
    return exists(tu_file(path, "graph_indicator")) || exists(tu_file(path, "graph_labels"));
}

std::filesystem::path tu_edge_file_for(const std::filesystem::path& path) {
    if (format_ending(path) != ".txt") return {};
    const std::string name = without_ending(path);
    if (name.ends_with("_A")) return path;
    for (const std::string_view part : tu_companion_parts) {
        if (name.ends_with(fmt::format("_{}", part)))
            return name.substr(0, name.size() - part.size()) + "A.txt";
    }
    return {};
}

std::vector<std::filesystem::path> tu_companions(const std::filesystem::path& edge_file) {
    std::vector<std::filesystem::path> files;
    files.reserve(tu_companion_parts.size());
    for (const char* part : tu_companion_parts) files.push_back(tu_file(edge_file, part));
    return files;
}

void read_tu(const InputFile& edge_file, const ReadOptions& options, const PatternSink& sink) {
    const TuDataSet data(edge_file.path, options);
    deliver_in_batches(data.size(), sink, [&](std::size_t graph) { return data.pattern(graph); });
}

}  // namespace claret
