#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "report/summaries.hpp"
#include "support/output.hpp"

namespace claret::cli {

void add_learn_command(CLI::App& app) {
    struct Arguments {
        DataArguments data;
        std::filesystem::path output;
        LearnOptions options;
        Format format = Format::table;
    };
    const auto given = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("learn", "Learn a model from example patterns");
    command.footer("Example: claret learn patterns/symbols -o symbols.claret");
    add_data_arguments(command, given->data);
    command.add_option("-o,--output", given->output, "The model file to write")
        ->required()
        ->type_name("MODEL");
    add_format_option(command, given->format);
    add_learn_options(command, given->options);
    command.callback([given] {
        if (std::filesystem::exists(given->output))
            refuse_overwriting_input(given->output, files_behind(given->data.paths));
        refuse_replacing_other_than_model(given->output);
        AtomicFile file(given->output);
        const Model model = learn(given->data.source(), given->options);
        model.write([&](std::string_view bytes) { file.write(bytes); });
        file.commit();
        clear_progress_bar();
        if (model.classes().empty()) {
            given->data.options.warn(
                "no pattern has a class, so the model can match but not classify; "
                "for classes by folder, give the folder above theirs");
        }
        write_standard_output(model_summary_text(model, given->format));
    });
}

}  // namespace claret::cli
