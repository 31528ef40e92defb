#include "claret/model.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "graphs.hpp"
#include "report/summaries.hpp"
#include "support/parallel.hpp"

namespace claret::python {
namespace {

template <class Number>
nb::ndarray<nb::numpy, Number> to_numpy(std::vector<Number> numbers) {
    auto* kept = new std::vector<Number>(std::move(numbers));
    const nb::capsule owner(kept,
                            [](void* vector) noexcept { delete static_cast<std::vector<Number>*>(vector); });
    return {kept->data(), {kept->size()}, owner};
}

/// Calls `ask` with each pattern on all threads, and `keep` with each pattern and result in order.
template <class Ask, class Keep>
void for_each_graph(const Model& model, const Graphs& graphs, int threads, const Ask& ask, const Keep& keep) {
    without_gil(threads, [&] {
        graphs.source_for(model)([&](std::span<Pattern> batch) {
            std::vector<std::invoke_result_t<Ask, const Pattern&>> results(batch.size());
            parallel_each(
                batch.size(), [&](std::size_t i) { results[i] = ask(batch[i]); }, interruptible(),
                "answering");
            for (std::size_t i = 0; i < batch.size(); ++i) keep(batch[i], results[i]);
        });
    });
}

Model learn_graphs(const Graphs& graphs, LearnOptions options, int threads) {
    options.progress = interruptible();
    const PatternSource named = with_names(graphs.source());
    return without_gil(threads, [&] { return learn(named, options); });
}

nb::list answers(const Model& model, const Graphs& graphs, const QueryOptions& options, bool with_classes,
                 int threads) {
    std::vector<std::pair<Pattern, Answer>> results;
    for_each_graph(
        model, graphs, threads,
        [&](const Pattern& each) {
            return with_classes ? model.classify(each, options) : model.match(each, options);
        },
        [&](Pattern& pattern, Answer& answer) {
            results.emplace_back(std::move(pattern), std::move(answer));
        });
    nb::list rows;
    for (auto& [pattern, answer] : results) {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        nb::list matches;
        for (const Match& match : answer.matches) {
            nb::list pairs;
            for (const PartPair& pair : match.mapping)
                pairs.append(nb::make_tuple(pair.learned, pair.unknown, pair.confirmed));
            const nb::tuple figures =
                nb::make_tuple(match.index, match.pattern, match.probability, match.log_probability,
                               match.similarity, match.mere_look_alike);
            matches.append(nb::make_tuple(figures, pairs));
        }
        rows.append(nb::make_tuple(std::move(pattern), answer.best_class, answer.probabilities, answer.fit,
                                   answer.truncated, answer.log_total, matches));
    }
    return rows;
}

/// All rows one after another, and how many of them are estimates.
nb::tuple probabilities(const Model& model, const Graphs& graphs, int threads) {
    std::vector<double> cells;
    std::size_t truncated = 0;
    for_each_graph(
        model, graphs, threads, [&](const Pattern& each) { return model.classify(each, {.top = 0}); },
        [&](const Pattern&, const Answer& answer) {
            cells.append_range(answer.probabilities);
            truncated += answer.truncated ? 1 : 0;
        });
    return nb::make_tuple(to_numpy(std::move(cells)), truncated);
}

/// The three arrays of a compressed sparse row matrix.
nb::tuple count_rows(const Model& model, const Graphs& graphs, int threads) {
    std::vector<std::vector<PartitionCount>> rows;
    std::vector<std::int64_t> starts{0};
    for_each_graph(
        model, graphs, threads, [&](const Pattern& each) { return model.counts(each); },
        [&](const Pattern&, std::vector<PartitionCount>& row) {
            starts.push_back(starts.back() + std::ssize(row));
            rows.push_back(std::move(row));
        });
    std::vector<double> chains;
    std::vector<std::int32_t> partitions;  // SciPy would copy wider ones
    chains.reserve(starts.back());
    partitions.reserve(starts.back());
    for (const std::vector<PartitionCount>& row : rows) {
        for (const PartitionCount& count : row) {
            partitions.push_back(static_cast<std::int32_t>(count.partition));
            chains.push_back(count.chains);
        }
    }
    return nb::make_tuple(to_numpy(std::move(chains)), to_numpy(std::move(partitions)),
                          to_numpy(std::move(starts)));
}

nb::bytes model_bytes(const Model& model) {
    std::string bytes;
    without_gil(0, [&] { model.write([&](std::string_view piece) { bytes += piece; }); });
    return nb::bytes(bytes.data(), bytes.size());
}

void bind_options(nb::module_& module) {
    nb::enum_<Rule>(module, "Rule")
        .value("auto", Rule::automatic)
        .value("sum", Rule::sum)
        .value("weighted", Rule::weighted);
    nb::class_<Invariance>(module, "Invariance").def(nb::init<bool, bool, bool>());
    nb::class_<LearnOptions>(module, "LearnOptions")
        .def(nb::init<Rule, std::optional<double>, Invariance, std::vector<std::string>, std::uint64_t,
                      bool>(),
             nb::arg("rule"), nb::arg("p0").none(), nb::arg("invariant"), nb::arg("ignore"), nb::arg("seed"),
             nb::arg("use_classes"));
    nb::class_<QueryOptions>(module, "QueryOptions")
        .def(
            "__init__",
            [](QueryOptions* options, std::size_t top, bool reject, bool exhaustive,
               std::optional<double> min_fit) {
                new (options) QueryOptions{.top = top, .reject = reject || min_fit, .exhaustive = exhaustive};
                if (min_fit) options->min_fit = *min_fit;
            },
            nb::arg("top"), nb::arg("reject"), nb::arg("exhaustive"), nb::arg("min_fit").none())
        .def_rw("as_shard", &QueryOptions::as_shard);
}

}  // namespace

void bind_model(nb::module_& module) {
    bind_options(module);
    module.def("learn", learn_graphs);
    nb::class_<Model>(module, "Model")
        .def_static("open", &Model::open, WithoutGil())
        .def("save", &Model::save, WithoutGil())
        .def("__getstate__", model_bytes)
        .def("__setstate__",
             [](Model& model, const nb::bytes& bytes) {
                 new (&model) Model(Model::from_bytes({bytes.c_str(), bytes.size()}));
             })
        .def_prop_ro("size", &Model::size)
        .def_prop_ro("classes", &Model::classes)
        .def_prop_ro("partitions", [](const Model& model) { return model.summary().partitions; })
        .def("pattern", &Model::pattern)
        .def(
            "describe",
            [](const Model& model, const std::vector<std::uint32_t>& partitions) {
                return model.describe(partitions);
            },
            WithoutGil())
        .def("summary_json", [](const Model& model) { return model_summary_text(model, Format::json); })
        .def("answers", answers)
        .def("probabilities", probabilities)
        .def("counts", count_rows);
}

}  // namespace claret::python
