#include <fmt/format.h>

#include "claret/error.hpp"
#include "claret/explain.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/model_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "cli/y_axis_option.hpp"
#include "formats/values.hpp"
#include "support/output.hpp"

namespace claret::cli {
namespace {

struct ExplainArguments {
    std::string model, output, format;
    DataArguments data;
    ExplainOptions options;
    LearnOptions learning;
    bool find = false;
    FindOptions finding;
};

bool wants_svg(const ExplainArguments& given) {
    if (!given.format.empty()) return given.format == "svg";
    const std::string suffix = lower_case(std::filesystem::path(given.output).extension().string());
    if (is_one_of(suffix, {".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps", ".svgz"}))
        throw UsageError(fmt::format("cannot write {}: explain writes .html or .svg", given.output));
    return suffix == ".svg";
}

std::string first_picture(const Model& model, const ExplainArguments& given) {
    std::optional<Pattern> first;
    std::size_t patterns = 0;
    given.data.source_for(model)([&](std::span<Pattern> batch) {
        if (!first && !batch.empty()) first = std::move(batch.front());
        patterns += batch.size();
    });
    if (!first) throw InputError("the data holds no pattern to draw");
    if (patterns > 1)
        given.data.options.warn(
            fmt::format("the picture shows the first of {} patterns; an .html page shows more", patterns));
    if (given.find)
        return occurrences_svg(*first, Finder(model).find(*first, given.finding).occurrences,
                               given.options.y_axis);
    return explanation_svg(model, *first, given.options);
}

std::string whole_page(const Model& model, const ExplainArguments& given) {
    const Page page = given.find ? occurrences_page(Finder(model), given.data.source_for(model),
                                                    given.finding, given.options)
                                 : explanation_page(model, given.data.source_for(model), given.options);
    if (page.shown < page.patterns) {
        given.data.options.warn(
            fmt::format("the page shows the first {} of {} patterns; {}", page.shown, page.patterns,
                        page.shown == given.options.limit
                            ? "--limit changes that"
                            : fmt::format("it is full at {} MB", full_page_bytes / 1'000'000)));
    }
    return page.html;
}

void write_explanation(const CLI::App& command, const ExplainArguments& given) {
    const bool as_svg = wants_svg(given);
    std::vector<std::filesystem::path> inputs = given.data.paths;
    inputs.emplace_back(given.model);
    refuse_overwriting_input(given.output, files_behind(inputs));
    refuse_replacing_data(given.output);
    AtomicFile file(given.output);
    const Model model = open_database(command, given.model, given.learning, given.data.options);
    file.write(as_svg ? first_picture(model, given) : whole_page(model, given));
    file.commit();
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
    command
        .add_option("-o,--output", given->output,
                    "The page to write, or an .svg for the first pattern's picture")
        ->required()
        ->type_name("REPORT.html");
    command.add_option("--format", given->format, "Output format (default: svg for an .svg file, else html)")
        ->check(CLI::IsMember({"html", "svg"}))
        ->type_name("");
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
    command.callback([given, &command] { write_explanation(command, *given); });
}

}  // namespace claret::cli
