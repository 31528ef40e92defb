#include <fmt/format.h>

#include "claret/explain.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "cli/y_axis_option.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct ExplainArguments {
    std::string model, output;
    DataArguments data;
    ExplainOptions options;
    LearnOptions learning;
    bool find = false;
    FindOptions finding;
};

void write_page(const CLI::App& command, const ExplainArguments& given) {
    std::vector<std::filesystem::path> inputs = given.data.paths;
    inputs.emplace_back(given.model);
    refuse_overwriting_input(given.output, files_behind(inputs));
    AtomicFile file(given.output);
    const Model model = open_database(command, given.model, given.learning, given.data.options);
    const Page page = given.find ? occurrences_page(Finder(model), given.data.source_for(model),
                                                    given.finding, given.options)
                                 : explanation_page(model, given.data.source_for(model), given.options);
    file.write(page.html);
    file.commit();
    if (page.shown == page.patterns) return;
    given.data.options.warn(fmt::format(
        "the page shows the first {} of {} patterns; {}", page.shown, page.patterns,
        page.shown == given.options.limit ? "--limit changes that"
                                          : fmt::format("it is full at {} MB", full_page_bytes / 1'000'000)));
}

}  // namespace

void add_explain_command(CLI::App& app) {
    const auto given = std::make_shared<ExplainArguments>();
    given->options.progress = progress_bar();
    CLI::App& command = *app.add_subcommand(
        "explain", "Draw each pattern beside its best matches, with reasons, on an HTML page");
    command.footer("Example: claret explain symbols.claret patterns/unknown.jsonl -o report.html");
    command
        .add_option("MODEL", given->model, "A model, or patterns to learn from now, without their classes")
        ->required()
        ->type_name("");
    add_data_arguments(command, given->data);
    command.add_option("-o,--output", given->output, "The page to write")
        ->required()
        ->type_name("REPORT.html");
    add_top_option(command, given->options.top);
    CLI::Option* find =
        command
            .add_flag("--find", given->find,
                      "Draw where learned patterns occur inside each pattern, as `claret find` lists them")
            ->excludes("--top");
    command
        .add_flag("--exact", given->finding.exact,
                  "Draw every occurrence as a subgraph with equal attributes")
        ->needs(find);
    command
        .add_option("--limit", given->options.limit,
                    fmt::format("How many patterns to show (default: {})", given->options.limit))
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->type_name("N");
    add_y_axis_option(command, given->options.y_axis);
    add_learn_options(command, given->learning);
    command.callback([given, &command] { write_page(command, *given); });
}

}  // namespace claret::cli
