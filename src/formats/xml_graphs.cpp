#include "formats/xml_graphs.hpp"

#include <fmt/format.h>

#include "formats/xml_reader.hpp"
#include "support/text.hpp"

namespace claret {

XmlGraphs read_xml_graphs(TextSource& source, std::string start, const ReadOptions& options) {
    const XmlFile file(source, std::move(start));
    XmlGraphs graphs;
    XmlContext context{file, options, graphs};
    for (const pugi::xml_node root : file.document()) {
        const std::string_view name = local_name(root);
        if (name == "graphml") {
            read_graphml(root, context);
        } else if (name == "gxl") {
            read_gxl(root, context);
        } else if (name == "GraphCollection") {
            file.fail(root,
                      "this is a CXL list, which must be given as a file of its own, named .cxl or .xml");
        } else if (!name.empty()) {
            file.fail(root, fmt::format("expected <graphml> or <gxl> but found <{:.200}>", name));
        }
    }
    return graphs;
}

std::vector<ListEntry> read_cxl(const std::filesystem::path& list, const ReadOptions& options) {
    TextSource source(list);
    const XmlFile file(source, "");
    const pugi::xml_node root =
        file.document().find_child([](pugi::xml_node node) { return !local_name(node).empty(); });
    if (local_name(root) != "GraphCollection")
        file.fail(root, fmt::format("expected <GraphCollection> but found <{:.200}>", root.name()));

    const std::filesystem::path folder = list.has_parent_path() ? list.parent_path() : ".";
    std::vector<ListEntry> entries;
    file.document().find_node([&](pugi::xml_node element) {
        const std::string_view name = local_name(element);
        if (name != "print" && name != "graph" && element.attribute("file").empty()) return false;
        ListEntry& entry = entries.emplace_back();
        entry.path = folder / trimmed(file.required(element, "file"));
        if (std::error_code absent; !is_regular_file(entry.path, absent))
            file.fail(element, fmt::format("there is no file {}", entry.path.string()));
        const pugi::xml_attribute label = element.attribute(options.class_attribute.c_str());
        if (!label.empty() || uses_default_class(options)) entry.label = label.value();
        return false;
    });
    return entries;
}

}  // namespace claret
