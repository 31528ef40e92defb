#pragma once

#include "claret/find.hpp"
#include "report/format.hpp"

namespace claret::find {

/// What comes before the findings of the first scene.
std::string findings_header(Format format);

std::string findings_text(const Pattern& scene, const Findings& findings, Format format);

}  // namespace claret::find
