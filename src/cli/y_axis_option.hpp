#pragma once

#include <CLI/CLI.hpp>

#include "claret/explain.hpp"

namespace claret::cli {

inline CLI::Option* add_y_axis_option(CLI::App& command, YAxis& y_axis) {
    const auto set_axis = [&y_axis](const std::string& way) {
        y_axis = way == "up" ? YAxis::up : YAxis::down;
    };
    return command
        .add_option_function<std::string>(
            "--y-axis", set_axis, "Which way y grows in pictures (default: down for pen input, else up)")
        ->check(CLI::IsMember({"up", "down"}))
        ->type_name("");
}

}  // namespace claret::cli
