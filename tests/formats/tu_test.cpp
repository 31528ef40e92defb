#include <map>

#include "formats/reading.hpp"

namespace claret::test {
namespace {

using TuFiles = std::map<std::string, std::string>;

/// Reads three nodes in one graph, with `files` added or in place of the usual ones.
std::vector<Pattern> read_tu_set(TuFiles files, const ReadOptions& options = {}) {
    files.insert({{"A", ""}, {"graph_indicator", "1\n1\n1\n"}, {"graph_labels", "0\n"}});
    const Scratch scratch;
    for (const auto& [part, text] : files) {
        if (text != "absent") scratch.write("set/raw/DS_" + part + ".txt", text);
    }
    return read_patterns({scratch.path("set")}, options);
}

std::string tu_contents(const TuFiles& files) {
    return contents(read_tu_set(files).at(0));
}

TEST_CASE("TU: graphs come from the labels, and parts from the indicator") {
    const TuFiles files{{"graph_labels", "+1\r\n-1\r\n 1.0\r\n0\r\n\r\n"},
                        {"graph_indicator", "3\r1\r3\r3"},
                        {"A", "4 ,1\n1,  4\n"},
                        {"graph_attributes", "0.5\n1\n2\n3\n"}};
    const std::vector<Pattern> patterns = read_tu_set(files);
    REQUIRE(headings(patterns) == Texts{"DS-1:1", "DS-2:-1", "DS-3:1", "DS-4:0"});
    CHECK(contents(patterns[0]) == "2");
    CHECK(contents(patterns[1]).empty());
    CHECK(contents(patterns[2]) == "1 3 4 | 4-1");
    CHECK(headings(read_tu_set({{"graph_labels", "absent"}, {"graph_indicator", "1\n2\n"}})) ==
          Texts{"DS-1:", "DS-2:"});
}

TEST_CASE("TU: labels are categories, and attributes are numbers or a position") {
    CHECK(tu_contents({{"node_labels", "0, 5\n1, 5\n0, 6\n"}, {"node_attributes", "1,2\n3.5, nan\n5,6\n"}}) ==
          "1{label='0' label1='5' x=1 y=2} 2{label='1' label1='5' x=3.5} 3{label='0' label1='6' x=5 y=6}");
    CHECK(tu_contents({{"node_attributes", "1\n2\n3\n"}}) ==
          "1{attributes[0]=1} 2{attributes[0]=2} 3{attributes[0]=3}");
}

TEST_CASE("TU: a temporal set gives each node a history of times and labels") {
    CHECK(tu_contents({{"node_labels", "0, 0\n0, 0, 4, 1\n0, 1\n"}}) ==
          "1{label='0' time=0} 2{label='0' label1='1' time=0 time1=4} 3{label='1' time=0}");
    CHECK_THROWS_WITH(read_tu_set({{"node_labels", "0, 0\n0\n0, 1\n"}}), Contains("line 2: expected 2"));
}

TEST_CASE("TU: the files of a set may be given one by one, but not without the edges") {
    const Scratch scratch;
    const std::filesystem::path labels = scratch.write("DS_graph_labels.txt", "7\n");
    CHECK(headings(read_patterns(
              {scratch.write("DS_A.txt", "1,2\n"), scratch.write("DS_graph_indicator.txt", "1\n1\n"), labels,
               scratch.write("README.txt", "About DS"), scratch.write("more.data", R"({"nodes": []})")})) ==
          Texts{"DS-1:7", "more:"});
    CHECK_THROWS_WITH(read_patterns({labels}),
                      Contains("one file of a TU data set; give its folder, or DS_A.txt"));
}

TEST_CASE("TU: lines that mirror or repeat each other are one relation") {
    CHECK(tu_contents({{"A", "2,3\n1,2\n1,2\n3,3\n2,1\n3,2\n2,1\n3,3\n"},
                       {"edge_labels", "7\n8\n8\n9\n8\n7\n8\n9\n"}}) ==
          "1 2 3 | 2-3{label='7'} 1-2{label='8'} 3-3{label='9'}");
    CHECK(tu_contents({{"A", "1,2\n2,1\n1,2\n2,1\n"}, {"edge_labels", "0\n0\n1\n1\n"}}) ==
          "1 2 3 | 1-2{label='0'} 1-2{label='1'}");
    CHECK(tu_contents({{"A", "1,2\n2,1\n"}, {"edge_attributes", "0.0\n-0.0\n"}}) ==
          "1 2 3 | 1-2{attributes[0]=0}");
}

TEST_CASE("TU: a set whose two directions differ is directed") {
    CHECK(tu_contents({{"A", "1,2\n2,1\n2,3\n3,2\n"}, {"edge_attributes", "1\n1\n2\n-2\n"}}) ==
          "1 2 3 | 1>2{attributes[0]=1} 2>1{attributes[0]=1} 2>3{attributes[0]=2} 3>2{attributes[0]=-2}");
    CHECK(tu_contents({{"A", "1,2\n1,2\n"}}) == "1 2 3 | 1>2");
}

TEST_CASE("TU: bad input is refused with its place and cause") {
    const auto [files, message] = GENERATE(table<TuFiles, std::string>({
        {TuFiles{{"A", "1,2\r\n0,1\r\n"}},
         R"(DS_A.txt: line 2: "0" is not the number of a node, from 1 to 3)"},
        {TuFiles{{"A", "1,4\n"}}, "from 1 to 3"},
        {TuFiles{{"A", "1,1.5\n"}}, "not the number of a node"},
        {TuFiles{{"A", "1;2\n"}}, "line 1: expected 2 comma-separated values but found 1"},
        {TuFiles{{"A", "1,3\n"}, {"graph_indicator", "1\n1\n2\n"}, {"graph_labels", "0\n0\n"}},
         "belong to different graphs"},
        {TuFiles{{"graph_indicator", "1\n2\n"}}, "DS_graph_indicator.txt: line 2"},
        {TuFiles{{"graph_indicator", "absent"}}, "DS_graph_indicator.txt: No such file"},
        {TuFiles{{"graph_labels", "0,1\n"}}, "expected one class on each line"},
        {TuFiles{{"node_labels", "1\n2\n"}},
         "DS_node_labels.txt: it has 2 lines, but DS_graph_indicator.txt has 3"},
        {TuFiles{{"A", "1,2\n"}, {"edge_labels", ""}}, "DS_edge_labels.txt: it has 0 lines"},
        {TuFiles{{"node_attributes", "1\nbig\n3\n"}}, R"(line 2: "big" is not a number)"},
        {TuFiles{{"A", repeated("1", 3'000'000)}}, "more than 1 MiB"},
    }));
    CHECK_THROWS_WITH(read_tu_set(files), Contains(message));
}

}  // namespace
}  // namespace claret::test
