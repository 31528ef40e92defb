#include "claret/error.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "cli/y_axis_option.hpp"
#include "report/summaries.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct EvaluateArguments {
    DataArguments data;
    std::size_t folds = 0;
    LearnOptions learning;
    Format format = Format::table;
    std::optional<std::string> report;
    YAxis y_axis = YAxis::automatic;
};

Evaluation run_evaluation(const CLI::App& command, const EvaluateArguments& given) {
    const auto& paths = given.data.paths;
    if (given.folds > 0) {
        if (Model::is_model_file(paths.front()))
            throw UsageError("--folds learns its own models; give it DATA alone");
        return cross_validate(read_patterns(paths, given.data.options), given.folds, given.learning);
    }
    if (paths.size() < 2) throw UsageError("evaluate needs MODEL DATA, or DATA --folds K");
    refuse_learn_options(command);
    const Model model = open_classifier(paths.front());
    return evaluate(model,
                    DataArguments{{paths.begin() + 1, paths.end()}, given.data.options}.source_for(model),
                    given.learning.progress);
}

}  // namespace

void add_evaluate_command(CLI::App& app) {
    const auto given = std::make_shared<EvaluateArguments>();
    CLI::App& command =
        *app.add_subcommand("evaluate", "Measure accuracy on patterns whose classes are known");
    command.footer(
        "Test a model:    claret evaluate MODEL DATA\nCross-validate:  claret evaluate DATA --folds 10");
    add_data_arguments(command, given->data);
    command
        .add_option("--folds", given->folds,
                    "Cross-validate with K stratified folds, instead of testing a model")
        ->check(CLI::Range(2, std::numeric_limits<int>::max()).description(""))
        ->type_name("K");
    add_format_option(command, given->format);
    CLI::Option* report =
        command
            .add_option("--report", given->report,
                        "Also write an HTML page with the confusion matrix and the worst mistakes")
            ->type_name("FILE");
    add_y_axis_option(command, given->y_axis)->needs(report);
    add_learn_options(command, given->learning);
    command.callback([given, &command] {
        std::optional<AtomicFile> page;
        if (given->report) {
            refuse_overwriting_input(*given->report, files_behind(given->data.paths));
            refuse_replacing_data(*given->report);
            page.emplace(*given->report);
        }
        const Evaluation evaluation = run_evaluation(command, *given);
        if (page) {
            page->write(evaluation_html(evaluation, given->y_axis));
            page->commit();
        }
        clear_progress_bar();
        write_standard_output(evaluation_text(evaluation, given->format));
    });
}

}  // namespace claret::cli
