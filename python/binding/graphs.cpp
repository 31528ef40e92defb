#include "graphs.hpp"

#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <boost/algorithm/string/erase.hpp>

#include "claret/error.hpp"
#include "convert.hpp"
#include "formats/node_link.hpp"
#include "support/output.hpp"
#include "support/parallel.hpp"

namespace claret::python {
namespace {

/// Turns Python's graphs into batches of patterns. It holds the GIL except while a batch is at work.
class GraphReading {
public:
    GraphReading(const Graphs& graphs, const ReadOptions& options, const PatternSink& sink)
        : graphs_(graphs), options_(options), sink_(sink), converter_(graphs.foreign_ids) {}

    void run(const std::filesystem::path& output) && {
        for (const nb::handle item : graphs_.items) {
            if (nb::isinstance<nb::list>(item)) {
                auto paths = nb::cast<std::vector<std::filesystem::path>>(item);
                if (!output.empty()) refuse_overwriting_input(output, files_behind(paths));
                read_files(std::move(paths));
            } else {
                add(item);
            }
        }
        flush();
        if (graphs_.classes && graphs_.classes->size() != delivered_) {
            throw InputError(
                fmt::format("there are {} graphs, but classes for {}", delivered_, graphs_.classes->size()));
        }
    }

private:
    static constexpr std::size_t batch_size = 512, batch_bytes = 1U << 22U;

    std::string place_of(std::size_t index) const { return fmt::format("graph {}", delivered_ + index); }

    void add(nb::handle item) {
        const std::string place = place_of(patterns_.size());
        Pattern& pattern = patterns_.emplace_back();
        std::string& json = texts_.emplace_back();
        try {
            if (nb::isinstance<Pattern>(item)) {
                pattern = nb::cast<const Pattern&>(item);
            } else if (nb::isinstance<nb::dict>(item)) {
                json = converter_.json(item);
            } else {
                json = converter_.json(item[0]);
                pattern =
                    converter_.pattern(item[1], item[2], nb::cast<bool>(item[3]), nb::cast<bool>(item[4]));
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", place, error.what()));
        }
        constexpr std::size_t bytes_per_element = 32;
        bytes_ += json.size() + bytes_per_element * (pattern.part_count() + pattern.relations().size());
        if (patterns_.size() == batch_size || bytes_ > batch_bytes) flush();
    }

    /// The JSON is the whole pattern, or only the name and classes of one from networkx.
    void parse(std::size_t index) {
        if (texts_[index].empty()) return;
        Pattern& pattern = patterns_[index];
        try {
            Pattern parsed = parse_node_link({std::move(texts_[index]), 1}, place_of(index), options_);
            if (pattern.part_count() == 0) {
                pattern = std::move(parsed);
            } else {
                pattern.name = std::move(parsed.name);
                pattern.classes = std::move(parsed.classes);
            }
        } catch (const InputError& error) {
            throw InputError(boost::algorithm::erase_first_copy(std::string(error.what()), ": line 1"));
        }
        pattern.origin = place_of(index);
    }

    void flush() {
        const nb::gil_scoped_release released;
        parallel_each(patterns_.size(), [&](std::size_t index) { parse(index); });
        if (!patterns_.empty()) deliver(patterns_);
        patterns_.clear();
        texts_.clear();
        bytes_ = 0;
    }

    void read_files(std::vector<std::filesystem::path> paths) {
        flush();
        const nb::gil_scoped_release released;
        pattern_files(std::move(paths), options_)([&](std::span<Pattern> batch) { deliver(batch); });
    }

    void deliver(std::span<Pattern> batch) {
        progress_("reading patterns", delivered_, 0);
        const std::size_t first = std::exchange(delivered_, delivered_ + batch.size());
        if (graphs_.classes) {
            if (delivered_ > graphs_.classes->size()) return;  // the rest is only counted, for the message
            for (std::size_t i = 0; i < batch.size(); ++i) batch[i].classes = (*graphs_.classes)[first + i];
        }
        sink_(batch);
    }

    const Graphs& graphs_;
    const ReadOptions& options_;
    const PatternSink& sink_;
    const Converter converter_;
    const Progress progress_ = interruptible();
    std::vector<Pattern> patterns_;
    std::vector<std::string> texts_;
    std::size_t bytes_ = 0, delivered_ = 0;
};

}  // namespace

PatternSource Graphs::source(AttributeKinds known_kinds, std::filesystem::path output) const {
    return [this, output = std::move(output),
            options = ReadOptions{class_attribute, warn, std::move(known_kinds)}](const PatternSink& sink) {
        const nb::gil_scoped_acquire held;
        GraphReading(*this, options, sink).run(output);
    };
}

PatternSource Graphs::source_for(const Model& model) const {
    return model.checking_attributes(source(model.attribute_kinds()), warn);
}

PatternSource with_names(PatternSource source, std::function<std::size_t()> first_number) {
    return [source = std::move(source), first_number = std::move(first_number)](const PatternSink& sink) {
        std::optional<std::size_t> first;
        std::size_t position = 0;
        source([&](std::span<Pattern> batch) {
            for (Pattern& pattern : batch) {
                if (pattern.name.empty()) {
                    if (!first) first = first_number();
                    pattern.name = fmt::format("graph-{}", *first + position);
                }
                ++position;
            }
            sink(batch);
        });
    };
}

}  // namespace claret::python
