#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "claret/error.hpp"
#include "net/numbers.hpp"
#include "net/table.hpp"
#include "support/input.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace claret::net {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format_name = "claret-net";
constexpr int format_version = 1;

// A JSON value that knows its place in the file, for messages.
class Field {
public:
    Field(const Json& value, const std::string& source, std::string path)
        : value_(value), source_(source), path_(std::move(path)) {}

    void require(bool condition, std::string_view cause) const {
        if (condition) return;
        throw InputError(fmt::format("{}: {} {}", source_, path_.empty() ? "the network" : path_, cause));
    }

    bool has(const char* key) const { return value_.contains(key); }

    Field operator[](const char* key) const {
        require(value_.is_object(), "must be an object");
        require(has(key), fmt::format("has no \"{}\"", key));
        return {value_[key], source_, path_.empty() ? key : path_ + '.' + key};
    }

    std::vector<Field> items() const {
        require(value_.is_array() && !value_.empty(), "must be a list that is not empty");
        std::vector<Field> fields;
        for (const Json& item : value_)
            fields.emplace_back(item, source_, fmt::format("{}[{}]", path_, fields.size()));
        return fields;
    }

    std::string text() const {
        require(value_.is_string(), "must be a string");
        return value_.get<std::string>();
    }

    double number() const {
        require(value_.is_number(), "must be a number");
        require(std::abs(value_.get<double>()) <= 1e150, "is too large");  // its square must be finite
        return value_.get<double>();
    }

    double weight() const {
        require(number() >= 0, "must not be negative");
        return number();
    }

    std::size_t count() const {
        require(value_.is_number_unsigned(), "must be a whole number that is not negative");
        return value_.get<std::size_t>();
    }

private:
    const Json& value_;
    const std::string& source_;
    std::string path_;
};

Column parse_column(const Field& field) {
    Column column{field["name"].text()};
    field["name"].require(!column.name.empty(), "is empty");
    const std::string type = field["type"].text();
    if (type == "continuous") {
        column.precision = field["precision"].number();
        field["precision"].require(is_valid_precision(column.precision), "must lie in [1e-100, 1e100]");
        column.min = field["min"].number();
        column.max = field["max"].number();
        return column;
    }
    field["type"].require(type == "categorical", R"(must be "continuous" or "categorical")");
    std::set<std::string> seen;
    for (const Field& level : field["levels"].items()) {
        column.levels.push_back(level.text());
        level.require(seen.insert(level.text()).second, "repeats the level " + excerpt(level.text()));
    }
    return column;
}

TreeNode parse_leaf(const Field& field, const Column& column) {
    if (column.is_continuous()) {
        const NormalLeaf leaf{field["n"].weight(), field["mean"].number(), field["sd"].number()};
        field["sd"].require(leaf.sd > 0, "must be above 0");
        return leaf;
    }
    MultistateLeaf leaf;
    for (const Field& count : field["counts"].items()) leaf.counts.push_back(count.weight());
    field["counts"].require(leaf.counts.size() == column.levels.size(),
                            "must have one number for each level");
    return leaf;
}

class NetworkParser {
public:
    Network parse(const Field& root) {
        root["format"].require(root["format"].text() == format_name,
                               fmt::format("must be \"{}\"", format_name));
        const std::size_t version = root["version"].count();
        root["version"].require(
            version == format_version,
            fmt::format("is {}, but this release reads version {}", version, format_version));
        network_.rows = root["rows"].count();
        for (const Field& field : root["columns"].items()) {
            const Column& column = network_.columns.emplace_back(parse_column(field));
            field.require(indices_.emplace(column.name, indices_.size()).second,
                          "repeats the name " + excerpt(column.name));
        }
        has_tree_.resize(network_.columns.size());
        for (const Field& field : root["nodes"].items()) {
            Tree tree{column_of(field["column"]), field["model_nats"].number(), field["data_nats"].number()};
            field.require(!has_tree_[tree.column], "is a second node for " + excerpt(field["column"].text()));
            parse_subtree(field["tree"], 0, tree);
            has_tree_[tree.column] = true;
            network_.trees.push_back(std::move(tree));
        }
        for (const auto& [name, index] : indices_) {
            root.require(has_tree_[index], "has no node for the column " + excerpt(name));
        }
        return std::move(network_);
    }

private:
    std::size_t column_of(const Field& field) const {
        const auto found = indices_.find(field.text());
        field.require(found != indices_.end(), "names the unknown column " + excerpt(field.text()));
        return found->second;
    }

    Split parse_split(const Field& field) const {
        Split split{.column = column_of(field["split"]), .yes_share = field["yes_share"].number()};
        const Column& column = network_.columns[split.column];
        field.require(has_tree_[split.column], "tests " + excerpt(column.name) + ", which is not earlier");
        field["yes_share"].require(split.yes_share > 0 && split.yes_share < 1, "must lie between 0 and 1");
        field.require(!field.has(column.is_continuous() ? "equals" : "at_most"),
                      "has the wrong kind of test for " + excerpt(column.name));
        if (column.is_continuous()) {
            split.value = field["at_most"].number();
        } else {
            const std::string level = field["equals"].text();
            split.value = std::ranges::find(column.levels, level) - column.levels.begin();
            field.require(split.value < column.levels.size(), "tests the unknown level " + excerpt(level));
        }
        return split;
    }

    std::size_t parse_subtree(const Field& field, int depth, Tree& tree) const {
        field.require(depth <= max_depth, fmt::format("is at a depth above {}", max_depth));
        const std::size_t index = tree.nodes.size();
        tree.nodes.emplace_back();
        if (field.has("split")) {
            Split split = parse_split(field);
            split.yes = parse_subtree(field["yes"], depth + 1, tree);
            split.no = parse_subtree(field["no"], depth + 1, tree);
            tree.nodes[index] = split;
        } else {
            tree.nodes[index] = parse_leaf(field, network_.columns[tree.column]);
        }
        return index;
    }

    Network network_;
    std::map<std::string, std::size_t> indices_;
    std::vector<bool> has_tree_;
};

std::string column_json(const Column& column) {
    const std::string start = R"({"name": )" + json_string(column.name);
    if (column.is_continuous()) {
        return fmt::format(R"({}, "type": "continuous", "precision": {}, "min": {}, "max": {}}})", start,
                           column.precision, column.min, column.max);
    }
    std::vector<std::string> levels(column.levels.size());
    std::ranges::transform(column.levels, levels.begin(), json_string);
    return fmt::format(R"({}, "type": "categorical", "levels": [{}]}})", start, fmt::join(levels, ", "));
}

std::string subtree_json(const Network& network, const Tree& tree, std::size_t index, std::size_t indent) {
    const TreeNode& node = tree.nodes[index];
    if (const auto* leaf = std::get_if<MultistateLeaf>(&node)) {
        return fmt::format(R"({{"counts": [{}]}})", fmt::join(leaf->counts, ", "));
    }
    if (const auto* leaf = std::get_if<NormalLeaf>(&node)) {
        return fmt::format(R"({{"n": {}, "mean": {}, "sd": {}}})", leaf->weight, leaf->mean, leaf->sd);
    }
    const auto& split = std::get<Split>(node);
    const Column& column = network.columns[split.column];
    const std::string test =
        column.is_continuous()
            ? fmt::format(R"("at_most": {})", split.value)
            : R"("equals": )" + json_string(column.levels[static_cast<std::size_t>(split.value)]);
    const std::string new_line = '\n' + std::string(indent, ' ');
    return fmt::format(R"({{"split": {}, {}, "yes_share": {},{}"yes": {},{}"no": {}}})",
                       json_string(column.name), test, split.yes_share, new_line,
                       subtree_json(network, tree, split.yes, indent + 1), new_line,
                       subtree_json(network, tree, split.no, indent + 1));
}

}  // namespace

Network parse_network(std::string_view json, const std::string& source) {
    Json root;
    try {
        root = Json::parse(json);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // it starts with an identifier in brackets
        throw InputError(
            fmt::format("{}: malformed JSON: {}", source, message.substr(message.find(' ') + 1, 200)));
    }
    return NetworkParser().parse(Field(root, source, ""));
}

Network read_network(const std::filesystem::path& path) {
    return parse_network(read_text(path), display_name(path));
}

std::string to_json(const Network& network) {
    std::vector<std::string> columns(network.columns.size()), nodes(network.trees.size());
    std::ranges::transform(network.columns, columns.begin(), column_json);
    std::ranges::transform(network.trees, nodes.begin(), [&](const Tree& tree) {
        return fmt::format("{{\"column\": {}, \"model_nats\": {}, \"data_nats\": {},\n   \"tree\": {}}}",
                           json_string(network.columns[tree.column].name), tree.model_nats, tree.data_nats,
                           subtree_json(network, tree, 0, 4));
    });
    return fmt::format(
        "{{\"format\": \"{}\", \"version\": {}, \"rows\": {},\n \"columns\": [\n  {}],\n \"nodes\": [\n  "
        "{}]}}\n",
        format_name, format_version, network.rows, fmt::join(columns, ",\n  "), fmt::join(nodes, ",\n  "));
}

void write_network(const Network& network, const std::filesystem::path& path) {
    write_file(path, to_json(network));
}

}  // namespace claret::net
