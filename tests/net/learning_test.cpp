#include <tbb/task_arena.h>

#include <numeric>
#include <random>
#include <thread>

#include "claret/error.hpp"
#include "claret/net.hpp"
#include "harness.hpp"
#include "reference.hpp"

namespace {

using namespace claret::net;
using claret::test::ReferenceTree;
using Matrix = std::vector<std::vector<double>>;

// Columns tied to two earlier ones by slopes, steps, changes of spread or an exclusive-or. Odd columns hold
// the levels 0, 1 and 2 and are named in options.categorical.
struct RandomTable {
    RandomTable(unsigned seed, std::size_t columns, std::size_t rows, double missing_share) {
        std::mt19937 random(seed);
        std::normal_distribution<> noise;
        Matrix signal(columns, std::vector<double>(rows));
        values = signal;
        for (std::size_t column = 0; column < columns; ++column) {
            const std::size_t kind = random() % 4, first = random() % std::max<std::size_t>(column, 1);
            for (std::size_t row = 0; row < rows; ++row) {
                double x = noise(random);
                if (column >= 2) {
                    const double a = signal[first][row], b = signal[(first + 1) % column][row];
                    x = std::array{x / 2 + a - b / 2, x / 3 + (a > 0.4 ? 1 : -0.5), x * (a > 0 ? 2 : 0.1),
                                   x / 5 + ((a > 0) == (b > 0) ? 1 : -1)}[kind];
                }
                signal[column][row] = x;
                const double cell =
                    column % 2 == 1 ? (x > 0) + (row == 0 || x > 1.1) : std::round(x * 10) / 10;
                values[column][row] = row > 20 && random() % 1000 < 1000 * missing_share ? NAN : cell + 0.0;
            }
            const std::string name = "c" + std::to_string(column);
            if (column % 2 == 1) {
                std::iota(values[column].begin(), values[column].begin() + 3, 0);
                options.categorical.push_back(name);
            }
            table.columns.push_back({name, Cells(values[column])});
        }
    }

    double total_for(const std::vector<std::size_t>& order) const {
        LearnOptions fixed = options;
        for (const std::size_t column : order) fixed.order.push_back(table.columns[column].name);
        const Network network = learn(table, fixed);
        return network.model_nats() + network.data_nats();
    }

    Matrix values;
    Table table;
    LearnOptions options;
};

std::vector<std::size_t> order_of(const Network& network) {
    std::vector<std::size_t> order(network.trees.size());
    std::ranges::transform(network.trees, order.begin(), &Tree::column);
    return order;
}

int depth_below(const Tree& tree, std::size_t node) {
    const auto* split = std::get_if<Split>(&tree.nodes[node]);
    return split == nullptr ? 0 : 1 + std::max(depth_below(tree, split->yes), depth_below(tree, split->no));
}

Table table_of_numbers(const std::vector<double>& x, const std::vector<double>& y) {
    return {{{"x", Cells(x)}, {"y", Cells(y)}}};
}

}  // namespace

TEST_CASE("trees are those that costing every candidate gives") {
    std::size_t splits = 0, probes = 0;
    for (unsigned seed = 0; seed < 18; ++seed) {
        CAPTURE(seed);
        const RandomTable data(seed, 5, 80 + 12 * seed, seed % 3 * 0.1);
        const Network network = learn(data.table, data.options);
        std::set<std::size_t> earlier;
        for (const Tree& tree : network.trees) {
            ReferenceTree reference(network.columns, data.values, tree.column, earlier);
            CHECK(tree.model_nats + tree.data_nats == Approx(reference.cost()).epsilon(0).margin(1e-6));
            std::vector<std::pair<std::size_t, double>> found;
            for (const TreeNode& node : tree.nodes) {
                if (const auto* split = std::get_if<Split>(&node))
                    found.emplace_back(split->column, split->value);
            }
            CHECK(found == reference.splits);
            splits += found.size();
            probes += reference.probes_taken;
            earlier.insert(tree.column);
        }
    }
    CHECK(splits > 100);
    CHECK(probes > 3);
}

TEST_CASE("the exact search finds the shortest of all orders") {
    const RandomTable data(GENERATE(1U, 2U, 3U), 5, 200, 0.05);
    std::vector<std::size_t> order{0, 1, 2, 3, 4};
    double shortest = HUGE_VAL;
    do {
        shortest = std::min(shortest, data.total_for(order));
    } while (std::ranges::next_permutation(order).found);
    const Network network = learn(data.table, data.options);
    CHECK(network.model_nats() + network.data_nats() == Approx(shortest).epsilon(0).margin(1e-5));
}

TEST_CASE("the local search makes the best move of each column until none helps") {
    const RandomTable data(4, 9, 150, 0.03);
    std::vector<std::size_t> order(9);
    std::ranges::iota(order, 0);
    for (std::vector<std::size_t> before; before != order;) {
        before = order;
        for (std::size_t column = 0; column < order.size(); ++column) {
            double shortest = data.total_for(order);
            auto others = order;
            std::erase(others, column);
            for (std::size_t position = 0; position < order.size(); ++position) {
                auto trial = others;
                trial.insert(trial.begin() + position, column);
                if (const double total = data.total_for(trial); total < shortest - 1e-6) {
                    shortest = total;
                    order = trial;
                }
            }
        }
    }
    CHECK_FALSE(std::ranges::is_sorted(order));
    CHECK(order_of(learn(data.table, data.options)) == order);
}

TEST_CASE("results do not depend on the number of threads") {
    const RandomTable data(5, 9, 5000, 0.02);
    const auto results = [&] {
        const Network network = learn(data.table, data.options);
        return std::tuple(to_json(network), score(network, data.table).mean_nats,
                          to_csv(predict(network, data.table, "c0")));
    };
    CHECK((tbb::task_arena(1).execute(results) == results()));
}

TEST_CASE("progress is reported on the calling thread and can stop learning") {
    RandomTable data(6, GENERATE(6, 10), 3000, 0);
    const auto caller = std::this_thread::get_id();
    int calls = 0;
    bool on_caller = true;
    data.options.progress = [&](std::string_view, std::size_t, std::size_t) {
        on_caller &= std::this_thread::get_id() == caller;
        if (++calls == 5) throw std::runtime_error("stop");
    };
    CHECK_THROWS_WITH(learn(data.table, data.options), "stop");
    CHECK(on_caller);
    CHECK(calls == 5);
}

TEST_CASE("a tree stops at the greatest depth that a file may hold") {
    std::vector<double> x, y;
    for (int step = 0; step < 45; ++step) {
        for (int i = 0; i < 10; ++i) {
            x.push_back(step);
            y.push_back(std::round(std::pow(100, step)) * (i % 2 == 0 ? 1 : -1));
        }
    }
    const Table table = table_of_numbers(x, y);
    const Network network = learn(table, {.order = {"x", "y"}, .categorical = {"x"}});
    CHECK(depth_below(network.trees[1], 0) == max_depth);
    CHECK(to_json(parse_network(to_json(network))) == to_json(network));
}

TEST_CASE("a threshold separates doubles that have nothing between them") {
    const double low = std::nextafter(1.0, 2.0), high = std::nextafter(low, 2.0);
    std::vector<double> x(40, low), y(40, 0);
    std::fill_n(x.begin(), 20, high);
    std::fill_n(y.begin(), 20, 1);
    const Table table = table_of_numbers(x, y);
    const auto levels = predict(learn(table, {.order = {"x", "y"}, .categorical = {"y"}}), table, "y").level;
    CHECK(levels.front() == "1");
    CHECK(levels.back() == "0");
}

TEST_CASE("the widest range at the finest precision has a finite length") {
    std::vector<double> x(40, 0), y(40, -1e100);
    std::fill_n(x.begin(), 20, 1);
    std::fill_n(y.begin(), 20, 1e100);
    const Table table = table_of_numbers(x, y);
    const Network network = learn(table, {.order = {"x", "y"}, .precision = {{"y", 1e-100}}});
    // Two leaves of 20 rows at the least sd, where R / sd = 4e200.
    const double log_ratio = std::log(4e200);
    const double leaf =
        std::log(20.0 / 12) / 2 + log_ratio + std::log(1 + 20 * log_ratio * log_ratio / 6) / 2 + 1;
    CHECK(network.trees[1].model_nats == Approx(3 * std::log(2) + 2 * leaf));
    CHECK(std::isfinite(score(network, table_of_numbers({1}, {0})).mean_nats));
}

TEST_CASE("adding a large constant to a column changes no length") {
    RandomTable data(7, 3, 300, 0);
    data.options.precision = {{"c2", 0.1}};
    const double total = data.total_for({0, 1, 2});
    for (double& value : data.values[2]) value += 1e9;
    data.table.columns[2].cells = Cells(data.values[2]);
    CHECK(data.total_for({0, 1, 2}) == Approx(total).epsilon(0).margin(1e-3));
}
