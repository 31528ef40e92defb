#include "claret/find.hpp"

#include <nanobind/stl/shared_ptr.h>

#include "graphs.hpp"

namespace claret::python {
namespace {

template <class Item>
nb::bytes as_bytes(const std::vector<Item>& items) {
    return nb::bytes(items.data(), items.size() * sizeof(Item));
}

/// The fields of claret._findings.Occurrences. An object for each occurrence would cost more than finding it.
nb::tuple packed(const std::vector<Occurrence>& occurrences) {
    struct Record {
        std::uint64_t index, first_pair, end_pair;
        double score;
    };
    std::vector<Record> records;
    std::vector<FoundPart> pairs;
    nb::dict learned;
    for (const auto& [index, pattern, score, mapping] : occurrences) {
        if (records.empty() || records.back().index != index) learned[nb::int_(index)] = pattern;
        records.push_back({index, pairs.size(), pairs.size() + mapping.size(), score});
        pairs.append_range(mapping);
    }
    return nb::make_tuple(learned, as_bytes(records), as_bytes(pairs));
}

nb::list find_in(const Finder& finder, const Model& model, const Graphs& scenes, bool exact,
                 std::size_t limit, int threads) {
    const FindOptions options{.exact = exact, .limit = limit, .progress = interruptible()};
    nb::list rows;
    without_gil(threads, [&] {
        scenes.source_for(model)([&](std::span<Pattern> batch) {
            const std::vector<Findings> found = finder.find(batch, options);
            const nb::gil_scoped_acquire held;
            for (std::size_t i = 0; i < batch.size(); ++i)
                rows.append(
                    nb::make_tuple(std::move(batch[i]), found[i].truncated, packed(found[i].occurrences)));
        });
    });
    return rows;
}

}  // namespace

void bind_find(nb::module_& module) {
    nb::class_<Finder>(module, "Finder").def(nb::init<const Model&>());
    module.def("find", find_in);
}

}  // namespace claret::python
