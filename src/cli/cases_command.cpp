#include <memory>

#include "cases/fields.hpp"
#include "claret/cases.hpp"
#include "claret/error.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace claret::cli {
namespace {

struct CasesArguments {
    std::string table;
    std::optional<std::string> input;
    std::string format = "text";
    cases::Options options;
};

void write_cases_text(std::string_view lines) {
    clear_progress_bar();
    write_standard_output(lines);
}

void run_cases(const CasesArguments& arguments) {
    if (arguments.table == "-" && arguments.input == "-") {
        throw UsageError("TABLE and INPUT cannot both be standard input");
    }
    const cases::Table table = cases::read_table(arguments.table);
    std::optional<cases::Evidence> evidence;
    if (arguments.input) evidence = cases::read_evidence(*arguments.input);

    if (arguments.format == "json") {
        write_cases_text(cases::json_report(table, evidence.value_or(cases::Evidence()), arguments.options,
                                            progress_bar()));
    } else {
        cases::text_report(table, evidence, write_cases_text, arguments.options, progress_bar());
    }
}

// Read like the numbers in the files: CLI11 would take hexadecimal, and round twice by way of long double.
CLI::Option* add_cases_number(CLI::App& command, const std::string& names, double& value,
                              const std::string& help) {
    const auto set = [names, &value](const std::string& text) {
        const auto number = cases::parse_number(text);
        if (!number) throw UsageError(names + ": " + excerpt(text) + " is not a number");
        value = *number;
    };
    return command.add_option_function<std::string>(names, set, help);
}

}  // namespace

void add_cases_command(CLI::App& app) {
    const auto arguments = std::make_shared<CasesArguments>();
    cases::Options& options = arguments->options;
    CLI::App& command = *app.add_subcommand("cases", "Diagnose from a table of weighted cases");
    command
        .add_option("TABLE", arguments->table, "Lines of HYPOTHESIS,WEIGHT,CELL,... (- for standard input)")
        ->required()
        ->type_name("");
    command.add_option("INPUT", arguments->input, "Lines of EVENT,CONFIDENCE (- for standard input)")
        ->type_name("");
    add_cases_number(command, "-c,--cap", options.cap, "Keep confidences this far from 0 and 1 (default: 0)")
        ->type_name("CAP");
    add_cases_number(command, "-b,--boundary", options.boundary,
                     "Accept hypotheses that reach this (default: 0.9)")
        ->type_name("BOUNDARY");
    command.add_flag("-v")->description("Changes nothing; kept for callers of the Perl script");
    command.add_option("--format", arguments->format, "Every step as text (default), or the result as JSON")
        ->check(CLI::IsMember({"text", "json"}).description(""))
        ->type_name("text|json");

    static const std::map<std::string, cases::Boost> methods{
        {"exact", cases::Boost::exact}, {"blend", cases::Boost::blend}, {"window", cases::Boost::window}};
    const auto set_method = [&options](const std::string& name) { options.boost = methods.at(name); };
    command.add_option_function<std::string>("--boost", set_method, "Count only what is new in each event")
        ->check(CLI::IsMember(methods).description(""))
        ->type_name("exact|blend|window");
    command.callback([arguments] { run_cases(*arguments); });
}

}  // namespace claret::cli
