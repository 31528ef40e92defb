#include <cmath>

#include "claret/error.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "report/answers.hpp"
#include "support/output.hpp"
#include "support/parallel.hpp"

namespace claret::cli {
namespace {

struct QueryArguments {
    std::filesystem::path model;
    DataArguments data;
    QueryOptions options;
    LearnOptions learning;
    Format format = Format::table;
};

void answer_all(const Model& model, const QueryArguments& given, bool with_classes) {
    const AnswerWriter writer(model, given.format, with_classes, given.options.top > 0);
    const Progress progress = progress_bar();
    std::string text = writer.header();
    std::size_t answered = 0;
    given.data.source_for(model)([&](std::span<Pattern> batch) {
        std::vector<std::string> answers(batch.size());
        const auto answer = [&](std::size_t i) {
            answers[i] = writer.text(batch[i], with_classes ? model.classify(batch[i], given.options)
                                                            : model.match(batch[i], given.options));
        };
        const Progress overall = [&](std::string_view stage, std::size_t done, std::size_t) {
            progress(stage, answered + done, 0);
        };
        parallel_each(batch.size(), answer, progress ? overall : Progress(), "patterns answered:");
        answered += batch.size();
        for (const std::string& each : answers) text += each;
        clear_progress_bar();
        write_standard_output(std::exchange(text, {}));
    });
    write_standard_output(text);
}

}  // namespace

void add_classify_command(CLI::App& app) {
    const auto given = std::make_shared<QueryArguments>();
    CLI::App& command =
        *app.add_subcommand("classify", "Give each pattern's class, its best matches and their mappings");
    command.footer(
        "In a mapping, a=b is a confirmed pair of a learned and an unknown part, and a~b a likely one.\n"
        "Example: claret classify symbols.claret patterns/unknown.jsonl --top 2");
    command.add_option("MODEL", given->model, "A model from `claret learn`")->required()->type_name("");
    add_data_arguments(command, given->data);
    add_top_option(command, given->options.top);
    command.add_flag("--reject", given->options.reject,
                     "Give no class to a pattern that resembles nothing learned");
    command
        .add_option("--min-fit", given->options.min_fit,
                    "Reject below this fit (default with --reject: 0.05)")
        ->check(CLI::Range(0.0, 1.0).description(""))
        ->type_name("X");
    add_format_option(command, given->format);
    command.callback([given, &command] {
        if (std::isnan(given->options.min_fit)) throw UsageError("--min-fit must be from 0 to 1");
        given->options.reject |= command.count("--min-fit") > 0;
        answer_all(open_classifier(given->model), *given, true);
    });
}

void add_match_command(CLI::App& app) {
    const auto given = std::make_shared<QueryArguments>();
    CLI::App& command =
        *app.add_subcommand("match", "Find each pattern's best matches in a database; needs no classes");
    command.footer("Example: claret match patterns/symbols patterns/unknown.jsonl --top 3");
    command.add_option("DATABASE", given->model, "A model, or patterns to learn from now")
        ->required()
        ->type_name("");
    add_data_arguments(command, given->data);
    add_top_option(command, given->options.top);
    add_format_option(command, given->format);
    add_learn_options(command, given->learning);
    command.callback([given, &command] {
        answer_all(open_database(command, given->model, given->learning, given->data.options), *given, false);
    });
}

}  // namespace claret::cli
