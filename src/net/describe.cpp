#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "claret/net.hpp"
#include "support/text.hpp"

namespace claret::net {
namespace {

std::string shown_name(const Network& network, std::size_t column) {
    return printable(network.columns[column].name);
}

// Two digits past the column's precision, so that large values with a small spread stay apart.
std::string measurement(double value, const Column& column) {
    const double digits = std::ceil(std::log10(std::abs(value) / column.precision)) + 2;
    return fmt::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 3.0, 15.0)));
}

std::string leaf_text(const TreeNode& node, const Column& column) {
    const auto weight_text = [](double weight) {
        return fmt::format("n {}", std::round(weight * 100) / 100);
    };
    if (const auto* leaf = std::get_if<NormalLeaf>(&node)) {
        return fmt::format("{}, mean {}, sd {}", weight_text(leaf->weight), measurement(leaf->mean, column),
                           measurement(leaf->sd, column));
    }
    const auto& leaf = std::get<MultistateLeaf>(node);
    std::string text = weight_text(leaf.weight());
    for (std::size_t level = 0; level < column.levels.size(); ++level) {
        text += fmt::format(", {} {:.3g}", printable(column.levels[level]), leaf.probability(level));
    }
    return text;
}

// Continues the line of the branch that leads to the node.
void append_subtree(const Network& network, const Tree& tree, std::size_t index, std::size_t indent,
                    std::string& text) {
    const auto* split = std::get_if<Split>(&tree.nodes[index]);
    if (split == nullptr) {
        text += (index == 0 ? "\n  " : " ") + leaf_text(tree.nodes[index], network.columns[tree.column]);
        return;
    }
    const Column& tested = network.columns[split->column];
    const bool continuous = tested.is_continuous();
    const std::string value = continuous ? fmt::format("{:.15g}", split->value)
                                         : printable(tested.levels[static_cast<std::size_t>(split->value)]);
    const auto append_side = [&](std::string_view relation, std::size_t side) {
        text += fmt::format("\n{:{}}{} {} {}:", "", indent, printable(tested.name), relation, value);
        append_subtree(network, tree, side, indent + 2, text);
    };
    append_side(continuous ? "<=" : "==", split->yes);
    append_side(continuous ? ">" : "!=", split->no);
}

// Graphviz reads backslash escapes and HTML entities inside quoted names.
std::string dot_name(const Column& column) {
    std::string name = boost::replace_all_copy(column.name, "\\", "\\\\");
    boost::replace_all(name, "\n", "\\n");
    boost::replace_all(name, "\"", "\\\"");
    boost::replace_all(name, "&", "&amp;");
    return '"' + printable(name) + '"';
}

}  // namespace

std::string summary(const Network& network) {
    std::vector<std::string> order;
    std::string edges;
    for (const Tree& tree : network.trees) {
        order.push_back(shown_name(network, tree.column));
        for (const std::size_t parent : tree.parents()) {
            edges += fmt::format("\n  {} -> {}", shown_name(network, parent), order.back());
        }
    }
    return fmt::format("order: {}\nedges:{}\nmodel: {:.3f} nats\ndata: {:.3f} nats\ntotal: {:.3f} nats\n",
                       fmt::join(order, ", "), edges.empty() ? " none" : edges, network.model_nats(),
                       network.data_nats(), network.model_nats() + network.data_nats());
}

std::string to_text(const Network& network) {
    std::string text;
    for (const Tree& tree : network.trees) {
        std::vector<std::string> parents;
        for (const std::size_t parent : tree.parents()) parents.push_back(shown_name(network, parent));
        if (parents.empty()) parents.emplace_back("none");
        text += fmt::format("{} (parents: {}; model {:.3f} nats, data {:.3f} nats)",
                            shown_name(network, tree.column), fmt::join(parents, ", "), tree.model_nats,
                            tree.data_nats);
        append_subtree(network, tree, 0, 2, text);
        text += '\n';
    }
    return text;
}

std::string to_dot(const Network& network) {
    std::string nodes, edges;
    for (const Tree& tree : network.trees) {
        const std::string name = dot_name(network.columns[tree.column]);
        nodes += fmt::format("  {};\n", name);
        for (const std::size_t parent : tree.parents()) {
            edges += fmt::format("  {} -> {};\n", dot_name(network.columns[parent]), name);
        }
    }
    return "digraph network {\n" + nodes + edges + "}\n";
}

}  // namespace claret::net
