#include "claret/update.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "report/summaries.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct UpdateArguments {
    std::filesystem::path model;
    DataArguments data;
    std::vector<std::string> names;
    Format format = Format::table;
};

void update_and_describe(const UpdateArguments& given, const std::function<Model(const Model&)>& change) {
    const Model changed = update_file(given.model, change);
    clear_progress_bar();
    write_standard_output(model_summary_text(changed, given.format));
}

}  // namespace

void add_update_commands(CLI::App& app) {
    const auto given = std::make_shared<UpdateArguments>();
    CLI::App& adding =
        *app.add_subcommand("add", "Add patterns to a model, without learning its partitions anew");
    CLI::App& removing = *app.add_subcommand("remove", "Remove patterns from a model, by name");
    for (CLI::App* command : {&adding, &removing}) {
        command->add_option("MODEL", given->model, "The model to change")->required()->type_name("");
        add_format_option(*command, given->format);
    }
    add_data_arguments(adding, given->data);
    removing.add_option("NAME", given->names, "Every pattern of this name goes")->required()->type_name("");
    adding.callback([given] {
        update_and_describe(*given, [&](const Model& model) {
            return add(model, given->data.source_for(model), progress_bar());
        });
    });
    removing.callback([given] {
        update_and_describe(*given,
                            [&](const Model& model) { return remove(model, given->names, progress_bar()); });
    });
}

}  // namespace claret::cli
