#include <boost/algorithm/string/replace.hpp>
#include <numbers>

#include "claret/error.hpp"
#include "claret/net.hpp"
#include "harness.hpp"

namespace {

using namespace claret::net;
using Catch::Contains;

// kind is a with probability 0.75; size is N(0, 1) for a and N(10, 1) for b; big is yes with probability
// 0.1 if size <= 5, and otherwise 0.8.
std::string saved_json() {
    return claret::test::file_bytes(claret::test::project_file("tests/net/version-1.json"));
}

Network saved_with(const std::string& from, const std::string& to) {
    return parse_network(boost::replace_all_copy(saved_json(), from, to), "n.json");
}

Table query_rows(const std::string& rows) {
    return parse_table("kind,size,big\n" + rows);
}

const double nats_at_mean = std::log(2 * std::numbers::pi) / 2 - std::log(0.25);

}  // namespace

TEST_CASE("a version 1 file gives the answers worked out from it") {
    const Network network = parse_network(saved_json());
    const Score result = score(network, query_rows("a,1,no\nNA,NA,yes\nc,NA,NA\n"));
    CHECK(result.row_nats[0] == Approx(-std::log(0.75) + nats_at_mean + 0.5 - std::log(0.9)));
    CHECK(result.row_nats[1] == Approx(-std::log(0.7 * 0.1 + 0.3 * 0.8)));
    CHECK(result.row_nats[2] == Approx(-std::log(0.5 / 40)));
    CHECK(result.unseen_cells == 1);
    CHECK(result.model_nats == 22);
    // Given big, the two sizes weigh 0.75 × 0.1 and 0.25 × 0.8.
    CHECK(predict(network, query_rows("NA,not read,yes\n"), "size").mean[0] == Approx(10 * 0.2 / 0.275));
}

TEST_CASE("columns are matched by name, in any order and in any letter case that leaves no doubt") {
    const Network network = parse_network(saved_json());
    CHECK(score(network, parse_table("BIG,note,Size,kind\nno,x,1,a\n")).mean_nats ==
          score(network, query_rows("a,1,no\n")).mean_nats);
    CHECK_THROWS_WITH(score(network, parse_table("big,SIZE,Size,kind\nno,2,1,a\n")), Contains("'size'"));
    CHECK_THROWS_WITH(score(learn(parse_table("x,X\n1,2\n")), parse_table("x\n1\n")), Contains("'X'"));
}

TEST_CASE("probabilities that underflow a double still give exact answers") {
    const Network network = parse_network(saved_json());
    const Table far = query_rows("NA,1010,NA\n");
    CHECK(score(network, far).mean_nats == Approx(nats_at_mean + 500000 - std::log(0.25)).epsilon(1e-12));
    CHECK(predict(network, far, "kind").level[0] == "b");
    CHECK(predict(network, far, "kind").probability[0] == 1);

    // Halfway between two very narrow leaves, both costs are 125,000 nats and only the prior decides.
    const Predictions halfway =
        predict(saved_with(R"("sd": 1)", R"("sd": 0.01)"), query_rows("NA,5,NA\n"), "kind");
    CHECK(halfway.probability[0] == Approx(0.75));
}

TEST_CASE("a child can pull a prediction far into a tail") {
    const Network network = parse_network(R"({"format": "claret-net", "version": 1, "rows": 9,
        "columns": [{"name": "x", "type": "continuous", "precision": 1, "min": 0, "max": 1},
                    {"name": "y", "type": "continuous", "precision": 1, "min": 0, "max": 1}],
        "nodes": [{"column": "x", "model_nats": 0, "data_nats": 0, "tree": {"n": 9, "mean": 0, "sd": 1}},
                  {"column": "y", "model_nats": 0, "data_nats": 0, "tree": {"split": "x", "at_most": 30,
                   "yes_share": 0.5, "yes": {"n": 5, "mean": 0, "sd": 1}, "no": {"n": 5, "mean": 99, "sd": 1}}}]})");
    const Predictions result = predict(network, parse_table("y\n99\n-5000\n"), "x");
    CHECK(result.mean[0] == Approx(30 + 1.0 / 30 - 2.0 / 27000).margin(1e-6).epsilon(0));  // Mills' series
    CHECK(result.sd[0] == Approx(1.0 / 30).epsilon(0.01));
    CHECK(result.mean[1] == Approx(0).margin(1e-12));
    CHECK(result.sd[1] == Approx(1));
}

TEST_CASE("a continuous prediction is the mean of the density that scoring defines") {
    const Network network = learn(read_table(claret::test::project_file("patterns/net/commute.csv")),
                                  {.order = {"weather", "minutes", "late", "travel", "sleep"}});
    const std::string header = "weather,travel,late,sleep,minutes\n";
    const std::string others = GENERATE("rain,bus,no,7,", "NA,bike,yes,7,", "wind,bike,NA,7,");
    std::string grid = header;
    const auto minutes = [](int step) { return -29.975 + step * 0.05; };
    for (int step = 0; step < 2600; ++step) grid += others + std::to_string(minutes(step)) + "\n";
    double mass = 0, sum = 0, squares = 0;
    int step = 0;
    for (const double nats : score(network, parse_table(grid)).row_nats) {
        const double x = minutes(step++);
        mass += std::exp(-nats);
        sum += std::exp(-nats) * x;
        squares += std::exp(-nats) * x * x;
    }
    const Predictions result = predict(network, parse_table(header + others), "minutes");
    CHECK(result.mean[0] == Approx(sum / mass).epsilon(1e-4));
    CHECK(result.sd[0] == Approx(std::sqrt(squares / mass - sum * sum / mass / mass)).epsilon(1e-3));
}

TEST_CASE("samples follow the network and repeat for a seed") {
    const Network network = parse_network(saved_json());
    const Table table = sample(network, {.rows = 20000, .seed = 3});
    double b = 0, b_size = 0, b_big = 0, off_grid = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::string size(table.columns[0].cells[row]);
        off_grid +=
            std::fmod(std::stod(size), 0.25) != 0 || size.find('.') != size.size() - 3 || size == "-0.00";
        if (table.columns[1].cells[row] != "b") continue;
        ++b;
        b_size += std::stod(size);
        b_big += table.columns[2].cells[row] == "yes";
    }
    CHECK(off_grid == 0);
    CHECK(b / 20000 == Approx(0.25).margin(0.01));
    CHECK(b_size / b == Approx(10).margin(0.05));
    CHECK(b_big / b == Approx(0.8).margin(0.02));

    const auto csv_scores = [&](std::uint64_t seed) {
        std::string csv;
        sample_csv(network, {20000, seed}, [&](std::string_view piece) { csv += piece; });
        return score(network, parse_table(csv)).row_nats;
    };
    CHECK((csv_scores(3) == score(network, table).row_nats));
    CHECK((csv_scores(4) != score(network, table).row_nats));
}

TEST_CASE("users' text stays text, and a sample of it reads back") {
    const std::vector<std::string> levels{"=1+1", " spaced ", "two\nlines", "a;b,\"c\"", "-", "\x1b[31m"};
    const Network network = learn({{{"@x \"y\" &amp;\\", Cells(levels)}}});
    std::string csv;
    sample_csv(network, {.rows = 200}, [&](std::string_view piece) { csv += piece; });
    CHECK_THAT(csv, Contains("\n'=1+1\n") && Catch::StartsWith("\"'@x"));
    const Score result = score(network, parse_table(csv));
    CHECK(result.row_nats.size() == 200);
    CHECK(result.unseen_cells == 0);
    CHECK_THAT(to_text(network), Contains("\\x1b[31m") && !Contains("\x1b"));
    CHECK(to_dot(network) == "digraph network {\n  \"@x \\\"y\\\" &amp;amp;\\\\\";\n}\n");
    CHECK(parse_network(to_json(network)).columns[0].levels == network.columns[0].levels);
}

TEST_CASE("a saved network reads back exactly") {
    const Table table = read_table(claret::test::project_file("patterns/net/commute.csv"));
    const Network network = learn(table);
    const claret::test::Scratch scratch;
    write_network(network, scratch.path("n.json"));
    CHECK(score(read_network(scratch.path("n.json")), table).row_nats == score(network, table).row_nats);
}

TEST_CASE("a damaged network file is refused with the place and the cause") {
    const std::vector<std::array<std::string, 3>> damages{
        {"}}}]}", "", "malformed JSON"},
        {"claret-net", "other", "format must be"},
        {R"("version": 1)", R"("version": 2)", "version is 2, but this release reads version 1"},
        {R"("rows": 40)", R"("rows": -1)", "rows must be a whole number"},
        {R"("mean": 10,)", "", R"(nodes[1].tree.no has no "mean")"},
        {R"("mean": 10)", R"("mean": "10")", "nodes[1].tree.no.mean must be a number"},
        {R"("name": "big")", R"("name": "kind")", "repeats the name 'kind'"},
        {R"(["a", "b"])", R"(["a", "a"])", "repeats the level 'a'"},
        {R"(["a", "b"])", "[]", "levels must be a list"},
        {R"("continuous")", R"("real")", "columns[0].type must be"},
        {R"("column": "big")", R"("column": "size")", "second node for 'size'"},
        {R"("columns": [)", R"("columns": [{"name": "z", "type": "categorical", "levels": ["q"]},)",
         "no node"},
        {R"("split": "kind")", R"("split": "big")", "tests 'big', which is not earlier"},
        {R"("split": "kind")", R"("split": "size")", "not earlier"},
        {R"("split": "kind")", R"("split": "what")", "unknown column 'what'"},
        {R"("equals": "a")", R"("at_most": 1)", "wrong kind of test"},
        {R"("equals": "a")", R"("equals": "z")", "unknown level 'z'"},
        {"29.5, 9.5", "29.5", "one number for each level"},
        {"29.5, 9.5", "29.5, -1", "counts[1] must not be negative"},
        {R"("sd": 1)", R"("sd": 0)", "sd must be above 0"},
        {"0.25", "0", "precision must lie in"},
        {"0.75", "1", "yes_share must lie between"},
    };
    for (const auto& [from, to, cause] : damages) {
        CHECK_THROWS_WITH(saved_with(from, to), Catch::StartsWith("n.json: ") && Contains(cause));
    }
    const std::string leaf = R"({"counts": [1.5, 7.5]})";
    std::string deep = leaf;
    for (int depth = 1; depth <= max_depth; ++depth) {
        deep.insert(0,
                    R"({"split": "size", "at_most": 9, "yes_share": 0.5, "yes": {"counts": [1, 1]}, "no": )");
        deep += '}';
    }
    CHECK_THROWS_WITH(saved_with(leaf, deep), Contains("depth above 32"));
}
