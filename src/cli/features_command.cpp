#include <optional>

#include "claret/features.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct FeaturesArguments {
    std::string model, output = "-", format = "csv";
    DataArguments data;
    FeatureOptions options;
};

const std::map<std::string, FeatureFormat>& feature_formats() {
    static const std::map<std::string, FeatureFormat> formats{{"csv", FeatureFormat::csv},
                                                              {"cases", FeatureFormat::cases},
                                                              {"evidence", FeatureFormat::evidence},
                                                              {"events", FeatureFormat::events}};
    return formats;
}

void run_features(const FeaturesArguments& given) {
    std::optional<AtomicFile> file;
    if (given.output != "-") {
        std::vector<std::filesystem::path> inputs = files_behind(given.data.paths);
        inputs.emplace_back(given.model);
        refuse_overwriting_input(given.output, inputs);
        refuse_replacing_data(given.output);
        file.emplace(given.output);
    }
    const Model model = Model::open(given.model);
    const auto write = [&](std::string_view text) {
        clear_progress_bar();
        file ? file->write(text) : write_standard_output(text);
    };
    write_features(model, choose_features(model, given.options), given.data.source_for(model),
                   feature_formats().at(given.format), write, given.options.progress);
    if (file) file->commit();
}

}  // namespace

void add_features_command(CLI::App& app) {
    const auto given = std::make_shared<FeaturesArguments>();
    given->options.progress = progress_bar();
    CLI::App& command = *app.add_subcommand(
        "features", "Write patterns' partition counts as a table for cases, maxent or net");
    command.footer(
        "csv is for `claret net`, events for `claret maxent`, cases for `claret cases`, and evidence, from "
        "one\n"
        "pattern, is the input to those cases.\n"
        "Example: claret features symbols.claret patterns/symbols --best 8 -o symbols.csv");
    command.add_option("MODEL", given->model, "A model from `claret learn`")->required()->type_name("");
    add_data_arguments(command, given->data);
    command.add_option("--format", given->format, "Output format (default: csv)")
        ->check(CLI::IsMember(feature_formats()))
        ->type_name("");
    command
        .add_option("--best", given->options.best,
                    "Keep the N partitions that tell the learned classes apart best (default: all)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->type_name("N");
    command.add_option("-o,--output", given->output, "The file to write (default: standard output)")
        ->type_name("FILE");
    command.callback([given] { run_features(*given); });
}

}  // namespace claret::cli
