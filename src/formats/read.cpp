#include "claret/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "formats/batches.hpp"
#include "formats/file_kinds.hpp"
#include "formats/json_file.hpp"
#include "formats/tu.hpp"
#include "formats/values.hpp"
#include "formats/xml_graphs.hpp"
#include "pattern/attribute_types.hpp"

namespace claret {
namespace {

using Format = InputFile::Format;

/// One pass over the data. All XML is read first, since its attributes are typed together.
class DataReading {
public:
    DataReading(const std::vector<std::filesystem::path>& paths, const ReadOptions& options)
        : options_(options), files_(input_files(paths, options)), states_(files_.size()) {
        std::vector<std::size_t> xml_files;
        for (std::size_t i = 0; i < files_.size(); ++i) {
            if (files_[i].format == Format::unknown) open_pipe(files_[i], states_[i]);
            if (files_[i].format == Format::xml) xml_files.push_back(i);
        }
        parallel_each(xml_files.size(),
                      [&](std::size_t i) { read_xml(files_[xml_files[i]], states_[xml_files[i]]); });

        std::vector<const Draft*> drafts;
        for (const State& state : states_) {
            for (const Draft& draft : state.xml.drafts) drafts.push_back(&draft);
            if (options.warn) std::ranges::for_each(state.xml.warnings, options.warn);
        }
        kinds_ = decide_kinds(drafts, options);
    }

    void deliver(const PatternSink& sink) {
        JsonFiles json(options_, sink);
        for (std::size_t i = 0; i < files_.size();) {
            if (files_[i].format != Format::json) json.flush();
            if (files_[i].format == Format::xml) {
                i = deliver_xml_from(i, sink);
                continue;
            }
            if (files_[i].format == Format::tu) {
                read_tu(files_[i], options_, sink);
            } else if (states_[i].pipe) {
                json.read_pipe(files_[i], *states_[i].pipe, std::move(states_[i].start));
            } else {
                json.read_file(files_[i]);
            }
            ++i;
        }
        json.flush();
    }

private:
    struct State {
        std::unique_ptr<TextSource> pipe;
        std::string start;
        XmlGraphs xml;
    };

    static void open_pipe(InputFile& file, State& state) {
        state.pipe = std::make_unique<TextSource>(file.path);
        state.start = read_start(*state.pipe);
        file.format = starts_like_xml(state.start) ? Format::xml : Format::json;
    }

    void read_xml(const InputFile& file, State& state) const {
        const auto source = state.pipe ? std::move(state.pipe) : std::make_unique<TextSource>(file.path);
        state.xml = read_xml_graphs(*source, std::move(state.start), options_);
    }

    /// Delivers a run of XML files, so that small ones share a batch. Returns the index after it.
    std::size_t deliver_xml_from(std::size_t file, const PatternSink& sink) {
        std::vector<std::pair<std::size_t, std::size_t>> graphs;
        for (; file < files_.size() && files_[file].format == Format::xml; ++file) {
            for (std::size_t graph = 0; graph < states_[file].xml.drafts.size(); ++graph)
                graphs.emplace_back(file, graph);
        }
        deliver_in_batches(graphs.size(), sink, [&](std::size_t i) {
            const auto [owner, graph] = graphs[i];
            std::vector<Draft>& drafts = states_[owner].xml.drafts;
            Pattern pattern = std::move(drafts[graph]).build(kinds_);
            files_[owner].complete(pattern, drafts.size() == 1 ? 0 : graph + 1);
            return pattern;
        });
        return file;
    }

    const ReadOptions& options_;
    std::vector<InputFile> files_;
    std::vector<State> states_;
    AttributeKinds kinds_;
};

/// Warns where an attribute first appears as a measurement in quotes, which can only ever match itself.
void warn_of_quoted_numbers(const Pattern& pattern, const std::vector<Attribute>& attributes,
                            const AttributeTypes::Uses& known, const ReadOptions& options) {
    for (const Attribute& attribute : attributes) {
        const auto* text = std::get_if<std::string>(&attribute.cells.front().value);
        if (text == nullptr || !text->contains('.') || known.contains(attribute.name) || !parse_real(*text))
            continue;
        options.warn(fmt::format(
            R"({}: attribute "{}" is text ("{:.200}"), so it is read as a category, not as a number)",
            pattern.place(), attribute.name, *text));
    }
}

}  // namespace

PatternSource pattern_files(std::vector<std::filesystem::path> paths, ReadOptions options) {
    return [paths = std::move(paths), options = std::move(options)](const PatternSink& sink) {
        AttributeTypes types;
        bool has_class = false;
        DataReading(paths, options).deliver([&](std::span<Pattern> batch) {
            for (const Pattern& pattern : batch) {
                if (options.warn) {
                    warn_of_quoted_numbers(pattern, pattern.part_attributes(), types.of_parts(), options);
                    warn_of_quoted_numbers(pattern, pattern.relation_attributes(), types.of_relations(),
                                           options);
                }
                types.add(pattern);
                has_class |= !pattern.classes.empty();
            }
            sink(batch);
        });
        if (!has_class && !uses_default_class(options) && options.warn)
            options.warn(fmt::format(R"(no graph has an attribute "{}" to take its class from)",
                                     options.class_attribute));
    };
}

std::vector<Pattern> all_patterns(const PatternSource& source) {
    std::vector<Pattern> patterns;
    source([&](std::span<Pattern> batch) { std::ranges::move(batch, std::back_inserter(patterns)); });
    return patterns;
}

std::vector<Pattern> read_patterns(const std::vector<std::filesystem::path>& paths,
                                   const ReadOptions& options) {
    return all_patterns(pattern_files(paths, options));
}

std::vector<std::filesystem::path> files_behind(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::filesystem::path> files = paths;
    for (const InputFile& file : input_files(paths, {})) {
        files.push_back(file.path);
        if (!file.list.empty()) files.push_back(file.list);
        if (file.format == Format::tu) std::ranges::move(tu_companions(file.path), std::back_inserter(files));
    }
    return files;
}

}  // namespace claret
