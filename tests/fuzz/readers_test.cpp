#include "fuzz/readers.hpp"

#include "claret/error.hpp"
#include "harness.hpp"
#include "model/model_parts.hpp"

namespace claret::test {
namespace {

std::string stored_model(const std::string& name) {
    return file_bytes(project_file("tests/models/version-1/" + name + ".claret"));
}

TEST_CASE("each seed of the fuzzer is read, and each of its findings is read or refused") {
    const Scratch scratch;
    for (const char* listed : {"a.gxl", "b.gxl"}) scratch.write(listed, "");
    for (const auto& file : std::filesystem::recursive_directory_iterator(project_file("tests/fuzz/seeds"))) {
        if (file.is_directory()) continue;
        const std::string reader = file.path().parent_path().filename(), name = file.path().filename();
        CAPTURE(reader, name);
        CHECK(try_reader(reader, file_bytes(file), scratch.path("")) != name.starts_with("refused-"));
    }
}

TEST_CASE("a model is refused wherever it is cut, and whichever byte is altered") {
    std::string model = stored_model("sum");
    const auto is_refused = [](std::string_view bytes) {
        try {
            Sections::from_bytes(bytes).verify_all();
            return false;
        } catch (const InputError&) {
            return true;
        }
    };
    REQUIRE_FALSE(is_refused(model));
    constexpr std::size_t step = 7;
    std::size_t refusals = 0;
    for (std::size_t place = 0; place < model.size(); place += step) {
        const char original = model[place];
        model[place] = static_cast<char>(original ^ (1 << (place % 8)));
        refusals += is_refused(model) ? 1 : 0;
        model[place] = original;
        refusals += is_refused(std::string_view(model).substr(0, place)) ? 1 : 0;
    }
    CHECK(refusals == 2 * ((model.size() + step - 1) / step));
}

// Queries are compared with stored sketches, and a changed hash would only spoil the shortlist, quietly.
TEST_CASE("a stored model's patterns still get the sketches that it holds") {
    const ModelParts stored(Sections::from_bytes(stored_model("sketched")));
    const auto counts = [&](std::size_t i) {
        return counts_of(stored.store.pattern(i), stored.settings.schema, stored.partitions,
                         Tracer::matching_counts);
    };
    Sections fresh;
    SketchIndex::put_into(fresh, stored.store.size(), counts, stored.partitions, stored.settings.cost, {});
    CHECK(fresh.get<std::uint64_t>("sketches").copy() ==
          stored.sections.get<std::uint64_t>("sketches").copy());
}

TEST_CASE("a model that contradicts itself is refused, though its checksums are right") {
    const std::string sound = stored_model("sum");
    const auto is_read_with = [&](const std::string& section, const auto& change) {
        Sections sections = Sections::from_bytes(sound);
        std::vector<std::uint32_t> words = sections.get<std::uint32_t>(section).copy();
        change(words);
        sections.put(section, std::move(words));
        std::string bytes;
        sections.write([&](std::string_view piece) { bytes += piece; });
        return try_reader("model", bytes, "");
    };
    CHECK(is_read_with("roots", [](auto&) {}));
    CHECK_FALSE(is_read_with("roots", [](auto& roots) { std::swap(roots[0], roots[1]); }));
    CHECK_FALSE(is_read_with("nodes", [](auto& nodes) { nodes[nodes.size() - 2] = UINT32_MAX; }));
    CHECK_FALSE(is_read_with("masses", [](auto& masses) { masses[1] = UINT32_MAX; }));

    std::string negative = stored_model("weighted");
    const std::string_view weight = R"("signature_weight":)";
    negative.replace(negative.find(weight) + weight.size(), 2, "-1");
    CHECK_FALSE(try_reader("model", negative, ""));
}

}  // namespace
}  // namespace claret::test
