#include "readers.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>

#include "claret/cases.hpp"
#include "claret/error.hpp"
#include "claret/maxent.hpp"
#include "claret/model.hpp"
#include "claret/net.hpp"
#include "claret/write.hpp"
#include "report/answers.hpp"
#include "report/summaries.hpp"
#include "store/sections.hpp"

namespace claret::test {
namespace {

using Path = std::filesystem::path;

void expect(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

/// What Claret wrote itself must never be refused.
template <class Read>
auto read_back(const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw std::logic_error(std::string("output does not read back: ") + error.what());
    }
}

Path file_with(std::string_view bytes, const Path& path) {
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

std::vector<std::string> pieces(std::string_view bytes, std::size_t count) {
    std::vector<std::string> found;
    boost::split(found, bytes, [](char c) { return c == '\f'; });
    found.resize(count);
    return found;
}

void patterns_in(const Path& file) {
    for (const Pattern& pattern : read_patterns({file}, {.warn = [](std::string_view) {}})) {
        const Pattern copy = read_back([&] { return parse_pattern(node_link_json(pattern)); });
        expect(copy.ids() == pattern.ids() && copy.classes == pattern.classes, "a pattern changed in JSON");
    }
}

void gxl_or_list(std::string_view bytes, const Path& folder) {
    if (!bytes.contains("GraphCollection")) return patterns_in(file_with(bytes, folder / "a.gxl"));
    files_behind({file_with(bytes, folder / "a.cxl")});  // reads the list, but opens nothing that it names
}

void tu_set(std::string_view bytes, const Path& folder) {
    const std::vector<std::string> names{
        "A",           "graph_indicator", "graph_labels", "node_labels", "node_attributes",
        "edge_labels", "edge_attributes"};
    const std::vector<std::string> texts = pieces(bytes, names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Path file = folder / ("DS_" + names[i] + ".txt");
        std::filesystem::remove(file);
        if (i < 2 || !texts[i].empty()) file_with(texts[i], file);
    }
    // A few bytes can declare millions of empty graphs, so the first batch has to do.
    pattern_files({folder / "DS_A.txt"})([](std::span<Pattern> batch) {
        if (batch.size() > 100) throw InputError("enough");
    });
}

void model_file(std::string_view bytes, const Path& /*folder*/) {
    static const Pattern stranger = parse_pattern(
        R"({"nodes": [{"x": 0, "y": 0}, {"x": 1, "y": 2}, {}], "edges": [{"source": 0, "target": 1}]})");
    const Model model = Model::from_bytes(with_right_checksums(std::string(bytes)));
    model.verify();
    model_summary_text(model, Format::table);
    model.attribute_kinds();
    for (const Pattern& unknown : {stranger, model.pattern(0)}) {
        AnswerWriter(model, Format::csv, false, true).text(unknown, model.match(unknown, {.top = 2}));
        const Answer answer = model.classify(unknown, {.top = 2, .reject = true});
        AnswerWriter(model, Format::json, true, true).text(unknown, answer);
        expect(std::ranges::all_of(answer.probabilities, [](double p) { return p >= 0 && p <= 1; }),
               "a probability is out of range");
    }
}

void cases_files(std::string_view bytes, const Path& /*folder*/) {
    const std::vector<std::string> texts = pieces(bytes, 2);
    const cases::Table table = cases::parse_table(texts[0]);
    const cases::Evidence evidence = cases::parse_evidence(texts[1]);
    cases::text_report(table, evidence, [](std::string_view) {});
    cases::json_report(table, evidence, {.boost = cases::Boost::window});
}

void maxent_files(std::string_view bytes, const Path& folder) {
    using namespace maxent;
    const std::vector<std::string> texts = pieces(bytes, 4);
    const auto file = [&](std::size_t i) { return file_with(texts[i], folder / "maxent"); };
    const Events events = read_events(file(0));
    const Candidates candidates = read_candidates(file(1), events.frequencies.size());
    const auto initial =
        texts[2].empty() ? std::vector<double>() : read_parameters(file(2), events.columns.size());
    const Checkpoint start = texts[3].empty() ? Checkpoint{{.add = 1}, nullptr} : read_checkpoint(file(3));
    Options options = start.options;
    options.kl_max_it = options.newton_max_it = 4;
    if (options.sampling != Sampling::corpus) return;  // its options may ask for any amount of work
    const Result result = start.position ? resume(start, events, options, candidates)
                                         : fit(events, options, candidates, initial);
    json_report(result);
    text_report(result);
}

void use_network(const net::Network& network) {
    net::to_text(network);
    net::to_dot(network);
    const net::Table rows = net::sample(network, {.rows = 3});
    net::score(network, rows);
    net::to_csv(net::predict(network, rows, network.columns.front().name));
}

void net_table(std::string_view bytes, const Path& /*folder*/) {
    const net::Table table = net::parse_table(bytes);
    net::LearnOptions options;
    for (const auto& column : table.columns) options.order.push_back(column.name);  // spares the search
    const net::Network network = net::learn(table, options);
    use_network(read_back([&] { return net::parse_network(net::to_json(network)); }));
}

}  // namespace

bool try_reader(std::string_view name, std::string_view bytes, const Path& folder) {
    static const std::map<std::string_view, void (*)(std::string_view, const Path&)> readers{
        {"json", [](auto text, const Path& in) { patterns_in(file_with(text, in / "a.json")); }},
        {"graphml", [](auto text, const Path& in) { patterns_in(file_with(text, in / "a.graphml")); }},
        {"gxl", gxl_or_list},
        {"tu", tu_set},
        {"model", model_file},
        {"cases", cases_files},
        {"maxent", maxent_files},
        {"table", net_table},
        {"network", [](auto text, const Path&) { use_network(net::parse_network(text)); }}};
    try {
        readers.at(name)(bytes, folder);
        return true;
    } catch (const InputError&) {
        return false;
    } catch (const UsageError&) {
        return false;
    }
}

// Follows docs/model-format.md, and shares only the hash function with the library.
std::string with_right_checksums(std::string model) {
    constexpr std::size_t head_bytes = 24, entry_bytes = 48, alignment = 64, block_bytes = 16'384;
    if (model.size() < head_bytes) return model;
    std::uint32_t sections = 0;
    std::uint64_t payload = 0;
    std::memcpy(&sections, &model[12], sizeof sections);
    std::memcpy(&payload, &model[16], sizeof payload);
    const std::size_t start = (head_bytes + sections * entry_bytes + alignment - 1) / alignment * alignment;
    if (start > model.size() || payload > 2 * model.size()) return model;
    model.resize(start + payload);
    const std::string_view whole = model;
    std::string sums;
    const auto append = [&](std::uint64_t sum) {
        sums.append(reinterpret_cast<const char*>(&sum), sizeof sum);
    };
    for (std::size_t block = 0; block * block_bytes < payload; ++block)
        append(checksum(whole.substr(start + block * block_bytes, block_bytes), block));
    append(checksum(sums, checksum(whole.substr(0, start), 0)));
    return model + sums;
}

}  // namespace claret::test
