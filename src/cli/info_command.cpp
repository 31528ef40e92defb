#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "report/summaries.hpp"
#include "support/output.hpp"

namespace claret::cli {

void add_info_command(CLI::App& app) {
    struct Arguments {
        DataArguments data;
        Format format = Format::table;
    };
    const auto given = std::make_shared<Arguments>();
    CLI::App& command =
        *app.add_subcommand("info", "Describe patterns, or a model after checking all of it for damage");
    command.footer("DATA may also be one model.");
    add_data_arguments(command, given->data);
    add_format_option(command, given->format);
    command.callback([given] {
        const auto& paths = given->data.paths;
        if (paths.size() > 1 || !names_a_model(paths.front())) {
            return write_standard_output(data_summary_text(given->data.source(), given->format));
        }
        const Model model = Model::open(paths.front());
        model.verify();
        write_standard_output(model_summary_text(model, given->format));
    });
}

}  // namespace claret::cli
