#pragma once

#include "claret/maxent.hpp"

namespace claret::maxent {

/// Throws InputError where tables that were built in memory break the rules of their types.
void check_tables(const Events& events, const Candidates& candidates);

bool is_constant(const Column& column, std::size_t event_count, Values values);

/// These depend on what a table holds, and not on how its file was laid out.
std::string digest(const Events& events);
std::string digest(const Candidates& candidates);

}  // namespace claret::maxent
