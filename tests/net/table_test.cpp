#include <boost/algorithm/string/replace.hpp>

#include "claret/error.hpp"
#include "claret/net.hpp"
#include "harness.hpp"

namespace {

using namespace claret::net;
using boost::replace_all_copy;
using Catch::Contains;

Network learn_csv(const std::string& text, const LearnOptions& options = {}, const CsvFormat& format = {}) {
    return learn(parse_table(text, "t.csv", format), options);
}

std::string counting_rows(int count) {
    std::string rows;
    for (int i = 0; i < count; ++i) rows += std::to_string(i) + "\n";
    return rows;
}

}  // namespace

TEST_CASE("a table gives the same network however it was saved") {
    const std::string clean = "mass,kind,count\n1.25,a,3\nNA,b b,4\n-0.5,a,1200\n2,,7\n";
    const std::string semicolons = replace_all_copy(clean, ",", ";"),
                      tabs = replace_all_copy(clean, ",", "\t");
    const std::vector<std::string> forms{
        "\xef\xbb\xbf" + replace_all_copy(clean, "\n", "\r\n"),
        replace_all_copy(clean, "\n", "\r"),
        "\n" + replace_all_copy(clean, "\n", "\n \n,,\n"),
        replace_all_copy(clean, ",", " , "),
        replace_all_copy(clean, "\n", ",\n"),
        clean.substr(0, clean.size() - 1),
        semicolons,
        tabs,
        replace_all_copy(semicolons, ".", ","),
        replace_all_copy(tabs, ".", ","),
        "Weighings\n" + clean,
        "Weighings,,\n,,\n" + clean,
        "Weighings, spring\nmade by,the lab\n\n" + clean,
        "Weighings, spring, north field\n" + semicolons,
        "sep=;\n" + semicolons,
        "\"mass\",\"kind\",count\n\"1,25\",\"a\",3\n?,b b,4\n\"-0,5\",a,1200\n+2,NaN,7\n",
        "mass,kind,count\n125e-2,a,3\n,b b,4\n-.5,a,1.2E3\n2.,NA,7\n",
    };
    const claret::test::Scratch scratch;
    for (const auto& form : forms) {
        CAPTURE(form);
        CHECK(to_json(learn(read_table(scratch.write("t.csv", form)))) == to_json(learn_csv(clean)));
    }
    const Table in_memory{{{"mass", Cells(std::vector<double>{1.25, NAN, -0.5, 2})},
                           {"kind", Cells(std::vector<std::string>{"a", "b b", "a", ""})},
                           {"count", Cells(std::vector<double>{3, 4, 1200, 7})}}};
    CHECK(to_json(learn(in_memory)) == to_json(learn_csv(clean)));
}

TEST_CASE("separators inside cells do not change the separator") {
    CHECK(parse_table("id,tags\nx,a;b\ny,c;d\n").columns[1].cells[0] == "a;b");
    CHECK(parse_table("mass, kg;size, m\n1,5;2,5\n3,5;4,5\n").columns[1].name == "size, m");
    CHECK(parse_table("tags\na;b\nc\nd\n").columns.size() == 1);
    CHECK(parse_table("a;b\nc;d\n", "t.csv", {.separator = ','}).columns[0].name == "a;b");
    CHECK(parse_table("x\n1\n\"\"\n\n2\n").rows() == 3);
}

TEST_CASE("a column's type and precision come from its cells") {
    const auto column_of = [](const std::string& cells) { return learn_csv("x\n" + cells).columns[0]; };
    CHECK(column_of("2.50\n1\n").precision == 0.01);
    CHECK(column_of("3750\n").precision == 1);
    CHECK(column_of("1.5e-3\n2e5\n").precision == 0.0001);
    CHECK(column_of("0\n1\n").is_continuous());
    CHECK(column_of("\"1,234.5\"\n2\n").max == 1234.5);
    CHECK(column_of("\"1.234,5\"\n2\n").max == 1234.5);
    for (const std::string text : {"0x10", "inf", "1e", ".", "-", "1.2.3", "192.168.100.200", "1 2"}) {
        CHECK(column_of(text + "\n").levels == std::vector{text});
    }
    CHECK(column_of("b\n\xc3\xa9\nB\n1\n").levels == std::vector<std::string>{"1", "B", "b", "\xc3\xa9"});
    CHECK(learn_csv("x\n2\n10\n", {.categorical = {"x"}}).columns[0].levels ==
          std::vector<std::string>{"10", "2"});
}

TEST_CASE("a mark that could show decimals or thousands is never guessed") {
    const std::string doubtful = "x\ty\n1,250\t1\n2\t2\n";
    CHECK_THROWS_WITH(learn_csv(doubtful),
                      Contains("line 2, column 'x': '1,250' may show decimals or thousands"));
    CHECK(learn_csv(doubtful, {}, {.decimal_mark = '.'}).columns[0].max == 1250);
    CHECK(learn_csv(doubtful, {}, {.decimal_mark = ','}).columns[0].min == 1.25);
    CHECK(learn_csv("x\ty\n1,250\t1,5\n").columns[0].min == 1.25);
    CHECK(learn_csv("x;y\n1,250;1\n").columns[0].min == 1.25);
    CHECK(learn_csv("x;y\n1.250;1\n").columns[0].min == 1.25);
    CHECK_THROWS_WITH(learn_csv("x;y\n1.250;1,5\n"), Contains("'1.250' may show decimals or thousands"));
    CHECK_THROWS_WITH(learn_csv("x;y\n1,5;1\n2.5;1\n"), Contains("has a decimal comma, but '2.5'"));
}

TEST_CASE("a bad table is refused with the place and the cause") {
    const std::vector<std::pair<std::string, std::string>> tables{
        {"", "the file is empty"},
        {"a,b\n", "no data rows"},
        {"a,,c\n1,2,3\n", "line 1: column 2 has no name"},
        {",a\nr,x\ns,y\n", "line 1: column 1 has no name"},
        {"a,\nr,x\ns,y\n", "line 1: column 2 has no name"},
        {"a,a\n1,2\n", "line 1: column 2 repeats the name 'a'"},
        {"a,b\n\"x\r\ny\",2\n\n3\n", "line 5: the row has 1 cell, but the header has 2"},
        {"a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 cells"},
        {"a,b\nx,y,z\nu,v,w\n", "line 2: the row has 3 cells"},
        {"a;b\n1;2\n3;4;5\n6;7\n", "line 3: the row has 3 cells"},
        {"a;b\n1;2;3\n4;5;6\n", "line 2: the row has 3 cells"},
        {"a,b\n1,2\n3,\"4\n5,6\n", "line 3: unclosed quote"},
        {"a,b\n1,2\"\n", "line 2: a quote is unclosed or out of place"},
        {"a\n1\n-2e100\n", "line 3, column 'a': '-2e100' is above the limit"},
        {"a\n1e99999999999\n", "is above the limit"},
        {"a\n1\n1e-400\n", "line 3, column 'a': '1e-400' implies a precision below"},
        {"a,b\n1,NA\n", "column 'b' has no known cell"},
        {"a\n\xff\n", "not UTF-8"},
        {"a\n" + counting_rows(300) + "1O\n",
         "line 302, column 'a': '1O' is not a number, and the column has more "
         "than 255 levels; correct it or leave it out with --ignore"},
        {"Title\na\n" + counting_rows(9), "line 2, column 'Title': 'a' is not a number, unlike most"},
        {"a\n" + counting_rows(30) + "n/a\n", "line 32, column 'a': 'n/a' is not a number, unlike most"},
    };
    for (const auto& [text, cause] : tables) {
        CAPTURE(text);
        CHECK_THROWS_WITH(learn_csv(text), Catch::StartsWith("t.csv: ") && Contains(cause));
    }
    CHECK(learn_csv("a\n" + counting_rows(254) + "n/a\n", {.categorical = {"a"}}).columns[0].levels.size() ==
          255);
}

TEST_CASE("a bad table in memory is refused") {
    const Cells one(std::vector<double>{1}), two(std::vector<double>{1, 2e100});
    CHECK_THROWS_WITH(learn({{{"a", one}, {"b", two}}}), "table: column 2 has 2 cells, but the first has 1");
    CHECK_THROWS_WITH(learn({{{"a", two}}}), Contains("table: row 2, column 'a'"));
    CHECK_THROWS_AS(learn({}), claret::InputError);
    CHECK_THROWS_AS(Cells(std::vector<double>{HUGE_VAL}), claret::InputError);
    Table wide;
    while (wide.columns.size() <= max_columns)
        wide.columns.push_back({std::to_string(wide.columns.size()), one});
    CHECK_THROWS_WITH(learn(wide), Contains("limit of 1000"));
}
