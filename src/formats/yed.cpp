#include "formats/yed.hpp"

#include "formats/values.hpp"
#include "formats/xml_file.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

/// A group is drawn both open and closed, and says which of the two is shown.
pugi::xml_node shown_drawing(pugi::xml_node data) {
    const pugi::xml_node choice = child_named(child_named(data, "ProxyAutoBoundsNode"), "Realizers");
    unsigned before = choice.attribute("active").as_uint();
    const pugi::xml_node shown = choice.find_child(
        [&](pugi::xml_node child) { return child.type() == pugi::node_element && before-- == 0; });
    return shown.empty() ? data : shown;
}

/// Empty unless the element is a label that can be seen.
std::string visible_text(pugi::xml_node element) {
    const std::string_view name = local_name(element);
    if (name == "Label")
        return element.attribute("Text").value() + text_in(child_named(element, "Label.Text"));
    const bool is_label = name == "NodeLabel" || name == "EdgeLabel";
    return is_label && element.attribute("visible").as_bool(true) ? text_in(element) : "";
}

std::optional<double> middle(pugi::xml_node box, const char* corner, const char* side) {
    const std::optional<double> start = parse_real(box.attribute(corner).value());
    if (!start) return std::nullopt;
    return *start + parse_real(box.attribute(side).value()).value_or(0) / 2;
}

}  // namespace

bool is_yed_key(pugi::xml_node key) {
    const std::string_view meaning = key.attribute("y:attr.uri").value();
    // Tags hold the user's data.
    return !key.attribute("yfiles.type").empty() ||
           (meaning.starts_with("http://www.yworks.com/") && !meaning.ends_with("/UserTags"));
}

void YedDrawing::add(pugi::xml_node data) {
    const pugi::xml_node drawing = shown_drawing(data);
    if (label.empty()) {
        label = visible_text(
            drawing.find_node([](pugi::xml_node node) { return !trimmed(visible_text(node)).empty(); }));
    }
    if (centre[0]) return;
    if (const pugi::xml_node live_box = child_named(data, "RectD"); !live_box.empty()) {
        centre = {middle(live_box, "X", "Width"), middle(live_box, "Y", "Height")};
    } else {
        const pugi::xml_node box =
            drawing.find_node([](pugi::xml_node node) { return local_name(node) == "Geometry"; });
        centre = {middle(box, "x", "width"), middle(box, "y", "height")};
    }
}

}  // namespace claret
