#pragma once

#include "mapping/pairing.hpp"

namespace claret {

/// Looks for a mapping of all parts that keeps the given mark of every part and link, and puts it into
/// `pairing`. Returns false, and leaves `pairing` alone, if there is none or the search outgrows a budget
/// that is linear in the size of the patterns.
bool find_isomorphism(std::uint64_t Marks::* mark, Pairing& pairing);

}  // namespace claret
