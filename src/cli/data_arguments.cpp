#include "cli/data_arguments.hpp"

#include <cstdio>

#include "cli/progress_bar.hpp"
#include "support/text.hpp"

namespace claret::cli {

void add_data_arguments(CLI::App& command, DataArguments& data) {
    // As strings, because CLI11 would read a path with operator>>, which stops at a space.
    const auto set_paths = [&data](const std::vector<std::string>& names) {
        data.paths.assign(names.begin(), names.end());
    };
    command
        .add_option_function<std::vector<std::string>>(
            "DATA", set_paths,
            "Files or folders of patterns: JSON, GraphML, GXL, CXL or TU (- for standard input)")
        ->required()
        ->type_name("");
    command
        .add_option("--class-from", data.options.class_attribute,
                    "The graph attribute that holds the class (default: class)")
        ->type_name("ATTR");
    data.options.warn = [](std::string_view message) {
        clear_progress_bar();
        std::fprintf(stderr, "claret: warning: %s\n", printable(message).c_str());
    };
}

}  // namespace claret::cli
