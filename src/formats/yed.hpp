#pragma once

#include <array>
#include <optional>
#include <pugixml.hpp>
#include <string>

// The drawings that yEd and yEd Live keep in GraphML's <data>.
namespace claret {

/// Whether a <key> is for the editor's own record of how things look.
bool is_yed_key(pugi::xml_node key);

/// What a drawing says of one node or edge.
struct YedDrawing {
    /// Takes from the <data> of such a key whatever is not yet known.
    void add(pugi::xml_node data);

    /// The first visible text, or empty.
    std::string label;
    std::array<std::optional<double>, 2> centre;
};

}  // namespace claret
