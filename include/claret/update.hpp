#pragma once

#include "claret/model.hpp"

namespace claret {

/// The model with more patterns, which may bring new classes. The trees and P0 stay as they are; the
/// weights and the calibration are fitted again.
Model add(const Model& model, const PatternSource& source, const Progress& progress = {});

/// The model without the patterns of these names. Throws InputError if a name is not in it, or nothing would
/// be left.
Model remove(const Model& model, std::span<const std::string> names, const Progress& progress = {});

/// Deals the patterns, in order, into `count` models for matching that share the partitions and P0. Their
/// matches can be merged by Match::log_probability, and the sums that normalise them by Answer::log_total.
std::vector<Model> shards(const Model& model, std::size_t count, const Progress& progress = {});

/// Replaces the model in a file, atomically, with what `change` makes of it, and returns that. Writers take
/// turns, so that no update is lost. A reader that has the file open goes on seeing the old model.
Model update_file(const std::filesystem::path& path, const std::function<Model(const Model&)>& change);

}  // namespace claret
