#pragma once

#include <CLI/CLI.hpp>

#include "claret/model.hpp"
#include "claret/read.hpp"
#include "report/format.hpp"

namespace claret::cli {

/// Adds --rule, --p0, --invariant, --ignore and --seed, in a group of their own, and a progress bar.
void add_learn_options(CLI::App& command, LearnOptions& options);

/// Throws UsageError if one of those was given, although the command got a model that is already learned.
void refuse_learn_options(const CLI::App& command);

void add_format_option(CLI::App& command, Format& format);

void add_top_option(CLI::App& command, std::size_t& top);

/// By its first bytes or, so that a damaged one is reported as such, by its ending.
bool names_a_model(const std::filesystem::path& path);

/// Throws UsageError if `output` is a model or a file of patterns, as when an option's own file name was
/// forgotten.
void refuse_replacing_data(const std::filesystem::path& output);

/// Throws UsageError if a model would replace a file of another kind, as with `-o *.jsonl`.
void refuse_replacing_other_than_model(const std::filesystem::path& output);

/// A MODEL argument of a command that needs classes.
Model open_classifier(const std::filesystem::path& path);

/// A DATABASE argument: a model, or patterns from which one is learned now, without their classes.
Model open_database(const CLI::App& command, const std::filesystem::path& path, LearnOptions options,
                    const ReadOptions& reading);

}  // namespace claret::cli
