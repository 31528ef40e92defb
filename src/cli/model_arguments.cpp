#include "cli/model_arguments.hpp"

#include <fmt/format.h>

#include "claret/error.hpp"
#include "cli/progress_bar.hpp"
#include "formats/file_kinds.hpp"

namespace claret::cli {
namespace {

constexpr const char* learning_group = "Learning";

/// An option that takes words separated by commas, and may be repeated, without swallowing positional
/// arguments.
CLI::Option* add_list_option(CLI::App& command, const std::string& name, const std::string& help,
                             const std::function<void(const std::vector<std::string>&)>& use) {
    return command.add_option_function<std::vector<std::string>>(name, use, help)
        ->delimiter(',')
        ->allow_extra_args(false);
}

bool has_content(const std::filesystem::path& path) {
    return std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path);
}

[[noreturn]] void refuse_output(const std::filesystem::path& output, std::string_view cause) {
    throw UsageError(
        fmt::format("{}: {}; choose another output, or delete it first", output.string(), cause));
}

}  // namespace

void add_learn_options(CLI::App& command, LearnOptions& options) {
    options.progress = progress_bar();
    const auto set_rule = [&options](const std::string& name) {
        options.rule = name == "sum" ? Rule::sum : name == "weighted" ? Rule::weighted : Rule::automatic;
    };
    const auto set_invariance = [&options](const std::vector<std::string>& motions) {
        const auto has = [&](std::string_view motion) { return std::ranges::contains(motions, motion); };
        options.invariant = {has("rotation"), has("scale"), has("mirror")};
    };
    const auto set_ignored = [&options](const std::vector<std::string>& names) { options.ignore = names; };
    for (CLI::Option* option :
         {command
              .add_option_function<std::string>("--rule", set_rule,
                                                "How counts become classes (default: auto)")
              ->check(CLI::IsMember({"auto", "sum", "weighted"}))
              ->type_name(""),
          command.add_option("--p0", options.p0, "Fix CLARET-2's P0 instead of choosing it")->type_name("X"),
          add_list_option(command, "--invariant", "Motions that must not change the class", set_invariance)
              ->check(CLI::IsMember({"rotation", "scale", "mirror"}))
              ->type_name(""),
          add_list_option(command, "--ignore", "Attributes to leave out; pos stands for x, y and z",
                          set_ignored)
              ->type_name("ATTR,.."),
          command.add_option("--seed", options.seed, "Seed of the random partitions (default: 0)")
              ->type_name("N")}) {
        option->group(learning_group);
    }
}

void refuse_learn_options(const CLI::App& command) {
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_group() == learning_group && option->count() > 0) {
            throw UsageError(
                fmt::format("{} applies to learning, but this model is already learned", option->get_name()));
        }
    }
}

void add_format_option(CLI::App& command, Format& format) {
    const auto set_format = [&format](const std::string& name) {
        format = name == "table" ? Format::table : name == "csv" ? Format::csv : Format::json;
    };
    command
        .add_option_function<std::string>("--format", set_format,
                                          "Output format (default: table); json is jsonl")
        ->check(CLI::IsMember({"table", "jsonl", "json", "csv"}))
        ->type_name("");
}

void add_top_option(CLI::App& command, std::size_t& top) {
    command
        .add_option("--top", top,
                    fmt::format("How many learned patterns to show, with mappings (default: {})", top))
        ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""))
        ->type_name("K");
}

bool names_a_model(const std::filesystem::path& path) {
    return Model::is_model_file(path) || path.extension() == ".claret";
}

void refuse_replacing_data(const std::filesystem::path& output) {
    if (!has_content(output)) return;
    if (Model::is_model_file(output)) refuse_output(output, "it holds a model");
    if (kind_by_name(output) != FileKind::other || format_ending(output) == ".xml")
        refuse_output(output, "it seems to hold patterns");
}

void refuse_replacing_other_than_model(const std::filesystem::path& output) {
    if (has_content(output) && !names_a_model(output))
        refuse_output(output, "it holds something other than a model");
}

Model open_classifier(const std::filesystem::path& path) {
    Model model = Model::open(path);
    if (model.classes().empty())
        throw InputError(fmt::format("{}: its patterns have no classes; use `claret match`", path.string()));
    return model;
}

Model open_database(const CLI::App& command, const std::filesystem::path& path, LearnOptions options,
                    const ReadOptions& reading) {
    if (names_a_model(path)) {
        refuse_learn_options(command);
        return Model::open(path);
    }
    options.use_classes = false;
    return learn(pattern_files({path}, reading), options);
}

}  // namespace claret::cli
