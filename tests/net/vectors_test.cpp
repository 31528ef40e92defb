#include <nlohmann/json.hpp>
#include <set>

#include "claret/net.hpp"
#include "harness.hpp"

namespace {

using namespace claret::net;
using claret::test::file_bytes;
using nlohmann::json;
using Edges = std::set<std::vector<std::string>>;

Approx near(const json& expected) {
    return Approx(expected.get<double>()).epsilon(0).margin(1e-6);
}

void check_same_json(const json& actual, const json& expected) {
    const json flat = actual.flatten(), wanted = expected.flatten();
    CHECK(flat.size() == wanted.size());
    for (const auto& item : wanted.items()) {
        CAPTURE(item.key());
        if (item.value().is_number()) {
            CHECK(flat.at(item.key()).get<double>() == near(item.value()));
        } else {
            CHECK(flat.at(item.key()) == item.value());
        }
    }
}

Edges undirected_edges(const Network& network) {
    Edges edges;
    for (const Tree& tree : network.trees) {
        for (const std::size_t parent : tree.parents()) {
            const auto [a, b] = std::minmax(network.columns[parent].name, network.columns[tree.column].name);
            edges.insert({a, b});
        }
    }
    return edges;
}

const Cells& cells_of(const Table& table, const std::string& name) {
    return std::ranges::find(table.columns, name, &TableColumn::name)->cells;
}

}  // namespace

TEST_CASE("leaves match the vectors") {
    SHARED_OR_SKIP(path, "specs/net/vectors.json");
    const json vectors = json::parse(file_bytes(path));
    for (const json& vector : vectors.at("leaves")) {
        CAPTURE(vector.at("name"));
        const Table table{{{"v", Cells(vector.at("values").get<std::vector<std::string>>())}}};
        LearnOptions options;
        if (vector.value("precision_given", false)) options.precision["v"] = vector.at("precision");
        const Network network = learn(table, options);
        check_same_json(json::parse(to_json(network))["nodes"][0]["tree"], vector.at("leaf"));
        CHECK(network.columns[0].precision == vector.value("precision", 0.0));
        CHECK(network.data_nats() == near(vector.at("leaf_data_nats")));
        CHECK(score(network, table).model_nats == near(vector.at("model_nats")));
        CHECK(score(network, table).mean_nats == near(vector.at("mean_nats")));
    }
}

TEST_CASE("the tiny tree matches the vectors") {
    SHARED_OR_SKIP(path, "specs/net/vectors.json");
    const json vector = json::parse(file_bytes(path)).at("tiny_tree");
    const Network network =
        learn(parse_table(vector.at("train_csv").get<std::string>()), {.order = {"x", "y"}});
    check_same_json(json::parse(to_json(network)), vector.at("network"));

    const Table test = parse_table(vector.at("test_csv").get<std::string>());
    const Score whole = score(network, test), x = score(network, test, {{"x"}}),
                y = score(network, test, {{"y"}});
    CHECK(whole.unseen_cells == 1);
    for (const auto& [key, result] : {std::pair("score", whole), std::pair("score_columns_y", y)}) {
        check_same_json(
            {{"rows", test.rows()}, {"mean_nats", result.mean_nats}, {"model_nats", result.model_nats}},
            vector.at(key));
    }
    const Predictions numbers = predict(network, test, "x"), levels = predict(network, test, "y");
    for (std::size_t row = 0; row < test.rows(); ++row) {
        check_same_json({x.row_nats[row], y.row_nats[row]}, vector.at("cell_nats")[row]);
        check_same_json({numbers.mean[row], numbers.sd[row]}, vector.at("predict_x")[row]);
        check_same_json({levels.level[row], levels.probability[row]}, vector.at("predict_y")[row]);
    }
}

TEST_CASE("the data sets match the vectors") {
    SHARED_OR_SKIP(folder, "specs/net");
    const json vectors = json::parse(file_bytes(folder / "vectors.json"));
    for (const json& vector : vectors.at("datasets")) {
        CAPTURE(vector.at("name"));
        const Network network = learn(read_table(folder / vector.at("train").get<std::string>()));
        const Table test = read_table(folder / vector.at("test").get<std::string>());
        CHECK(network.model_nats() + network.data_nats() == near(vector.at("total_nats")));
        CHECK(score(network, test).mean_nats == near(vector.at("mean_nats")));
        if (vector.at("name") == "planted")
            CHECK(undirected_edges(network) == vectors["planted"]["skeleton"].get<Edges>());
        if (vector.at("name") == "noise") CHECK(undirected_edges(network).empty());

        const std::string target = vector.at("target");
        const auto levels = predict(network, test, target).level;
        double right = 0;
        for (std::size_t row = 0; row < test.rows(); ++row)
            right += levels[row] == cells_of(test, target)[row];
        CHECK(right / test.rows() == near(vector.at("accuracy")));

        if (!vector.contains("regression")) continue;
        const std::string measured = vector["regression"].at("target");
        const auto means = predict(network, test, measured).mean;
        double squares = 0, known = 0;
        for (std::size_t row = 0; row < test.rows(); ++row) {
            const std::string cell(cells_of(test, measured)[row]);
            if (cell == "NA") continue;
            squares += std::pow(means[row] - std::stod(cell), 2);
            ++known;
        }
        CHECK(std::sqrt(squares / known) == near(vector["regression"].at("rmse")));
    }
}
