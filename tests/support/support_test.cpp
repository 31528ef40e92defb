#include <zlib.h>

#include "claret/error.hpp"
#include "harness.hpp"
#include "support/input.hpp"
#include "support/minimise.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

using namespace claret;
using namespace std::string_view_literals;
using Catch::Contains;

TEST_CASE("UTF-16 comes in pieces, even where each piece ends within a character") {
    std::string wide = "\xff\xfe", expected;
    for (int i = 0; i < 600'000; ++i) {
        wide += "\x3d\xd8\x00\xde"sv;
        expected += "\U0001F600";
    }
    const test::Scratch scratch;
    const std::filesystem::path file = scratch.write("long", wide);
    CHECK((read_text(file) == expected));
    std::string piece;
    TextSource(file).read_more(piece);
    CHECK(piece.size() < expected.size());
    CHECK_THROWS_WITH(read_text(scratch.write("cut", wide.substr(0, 4))),
                      Catch::Contains("UTF-16 text is damaged"));
}

TEST_CASE("text is the same with a byte-order mark, as UTF-16 and gzipped") {
    const test::Scratch scratch;
    CHECK(read_text(scratch.write("bom", "\xef\xbb\xbfz\xc3\xa9")) == "z\xc3\xa9");
    CHECK(read_text(scratch.write("utf16", "\xff\xfez\0\xe9\0"sv)) == "z\xc3\xa9");
    CHECK_THROWS_WITH(read_text(scratch.write("latin", "a\nz\xe9")), Contains("line 2") && Contains("UTF-8"));

    const std::string long_text(3'000'000, 'x');
    for (int member = 0; member < 2; ++member) {
        gzFile file = gzopen(scratch.path("two.gz").c_str(), "ab");
        gzputs(file, long_text.c_str());
        gzclose(file);
    }
    CHECK((read_text(scratch.path("two.gz")) == long_text + long_text));
    const std::string packed = test::file_bytes(scratch.path("two.gz"));
    CHECK_THROWS_WITH(read_text(scratch.write("cut.gz", packed.substr(0, packed.size() - 3))),
                      Contains("ends too early"));
}

TEST_CASE("an atomic file changes its target only on commit, and leaves nothing behind") {
    const test::Scratch scratch;
    const std::string target = scratch.write("target", "old");
    AtomicFile(target).write("abandoned");
    CHECK(test::file_bytes(target) == "old");
    write_file(target, "new");
    CHECK(test::file_bytes(target) == "new");
    CHECK(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}) == 1);
    CHECK_THROWS_AS(write_file("/dev/full", "x"), InputError);
}

TEST_CASE("text from users stays text") {
    CHECK(csv_field("=1+1") == "'=1+1");
    CHECK(csv_field("-1") == "-1");
    CHECK(csv_field("a,\"b\"") == "\"a,\"\"b\"\"\"");
    CHECK(printable("\x1b[2J\xc3\xa9\xff") == "\\x1b[2J\xc3\xa9\\xff");
    CHECK(json_string("a\"\n") == R"("a\"\n")");
}

TEST_CASE("L-BFGS finds the bottom of Rosenbrock's valley, and passes exceptions on") {
    std::vector<double> point{-1.2, 1};
    minimise(
        [](auto x, auto gradient) {
            const double across = x[1] - x[0] * x[0], along = 1 - x[0];
            gradient[0] = -400 * across * x[0] - 2 * along;
            gradient[1] = 200 * across;
            return 100 * across * across + along * along;
        },
        point);
    CHECK(point[0] == Approx(1).margin(1e-4));
    CHECK(point[1] == Approx(1).margin(1e-4));
    CHECK_THROWS_AS(minimise([](auto, auto) -> double { throw InputError("stop"); }, point), InputError);
}
