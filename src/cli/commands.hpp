#pragma once

#include <CLI/CLI.hpp>

namespace claret::cli {

// Each adds one subcommand, whose callback does the work and reports failure by throwing.
void add_learn_command(CLI::App& app);
void add_classify_command(CLI::App& app);
void add_match_command(CLI::App& app);
void add_find_command(CLI::App& app);
void add_evaluate_command(CLI::App& app);
void add_update_commands(CLI::App& app);
void add_explain_command(CLI::App& app);
void add_info_command(CLI::App& app);
void add_cases_command(CLI::App& app);
void add_convert_command(CLI::App& app);
void add_features_command(CLI::App& app);
void add_maxent_command(CLI::App& app);
void add_net_command(CLI::App& app);

}  // namespace claret::cli
