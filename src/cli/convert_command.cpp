#include <memory>

#include "claret/write.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct ConvertArguments {
    DataArguments data;
    std::string output;
};

void run_convert(const ConvertArguments& arguments) {
    if (arguments.output != "-" && std::filesystem::exists(arguments.output)) {
        refuse_overwriting_input(arguments.output, files_behind(arguments.data.paths));
    }
    const auto& paths = arguments.data.paths;
    const bool is_model = paths.size() == 1 && names_a_model(paths.front());
    write_patterns(is_model ? Model::open(paths.front()).patterns() : arguments.data.source(),
                   arguments.output, {.warn = arguments.data.options.warn, .progress = progress_bar()});
}

}  // namespace

void add_convert_command(CLI::App& app) {
    const auto arguments = std::make_shared<ConvertArguments>();
    CLI::App& command =
        *app.add_subcommand("convert", "Write patterns as node-link JSON, JSON Lines or GraphML");
    command.footer("DATA may also be one model, which gives back its learned patterns.");
    add_data_arguments(command, arguments->data);
    command
        .add_option(
            "-o,--output", arguments->output,
            "Ends in .json, .jsonl or .graphml, with or without .gz (- for JSON Lines on standard output)")
        ->required()
        ->type_name("FILE");
    command.callback([arguments] { run_convert(*arguments); });
}

}  // namespace claret::cli
