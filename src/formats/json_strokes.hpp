#pragma once

#include "claret/pattern.hpp"
#include "formats/json_tree.hpp"

// Pen input in JSON. Errors come without a place.
namespace claret {

/// The member "strokes": lists of points, unless they can only be meant as in read_drawing().
Pattern read_strokes(const JsonValue& strokes);

/// Quick Draw's member "drawing": each stroke is a list of all x, one of all y, and perhaps one of times.
Pattern read_drawing(const JsonValue& strokes);

}  // namespace claret
