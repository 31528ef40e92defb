#include <thread>

#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "find/writer.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct FindArguments {
    std::filesystem::path database;
    DataArguments data;
    FindOptions options;
    LearnOptions learning;
    Format format = Format::table;
};

void write_findings(const Finder& finder, const PatternSource& source, const FindArguments& given) {
    // One scene's exact occurrences can fill hundreds of megabytes.
    const std::size_t at_once =
        given.options.exact ? 4 * std::max(1U, std::thread::hardware_concurrency()) : SIZE_MAX;
    std::string text = find::findings_header(given.format);
    source([&](std::span<Pattern> batch) {
        while (!batch.empty()) {
            const std::span<Pattern> scenes = batch.first(std::min(batch.size(), at_once));
            const std::vector<Findings> findings = finder.find(scenes, given.options);
            clear_progress_bar();
            for (std::size_t i = 0; i < scenes.size(); ++i)
                write_standard_output(std::exchange(text, {}) +
                                      find::findings_text(scenes[i], findings[i], given.format));
            batch = batch.subspan(scenes.size());
        }
    });
    write_standard_output(text);
}

}  // namespace

void add_find_command(CLI::App& app) {
    const auto given = std::make_shared<FindArguments>();
    CLI::App& command = *app.add_subcommand("find", "Locate learned patterns inside larger ones");
    command.footer("Example: claret find patterns/symbols patterns/schematic.json --invariant rotation");
    command.add_option("DATABASE", given->database, "A model, or the patterns to look for")
        ->required()
        ->type_name("");
    add_data_arguments(command, given->data);
    command.add_flag("--exact", given->options.exact,
                     "List every occurrence as a subgraph with equal attributes, ignoring positions");
    add_format_option(command, given->format);
    add_learn_options(command, given->learning);
    command.callback([given, &command] {
        const Model model = open_database(command, given->database, given->learning, given->data.options);
        const Finder finder(model);
        given->options.progress = progress_bar();
        write_findings(finder, given->data.source_for(model), *given);
    });
}

}  // namespace claret::cli
