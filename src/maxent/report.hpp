#pragma once

#include <string>

namespace claret::maxent {

/// The name itself if it is UTF-8, and otherwise what it means in Latin-1.
std::string name_as_utf8(const std::string& name);

}  // namespace claret::maxent
