#pragma once

#include "claret/evaluate.hpp"
#include "claret/model.hpp"
#include "report/format.hpp"

namespace claret {

std::string model_summary_text(const Model& model, Format format);

/// Totals, classes and attributes of patterns.
std::string data_summary_text(const PatternSource& source, Format format);

/// The names of classes, in the order in which tables and pages list them.
std::vector<std::string> in_natural_order(const std::map<std::string, ClassFigures>& classes);

std::string evaluation_text(const Evaluation& evaluation, Format format);

}  // namespace claret
