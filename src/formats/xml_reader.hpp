#pragma once

#include <utility>
#include <vector>

#include "formats/values.hpp"
#include "formats/xml_file.hpp"
#include "formats/xml_graphs.hpp"

// What GraphML and GXL have in common: nodes and edges in any order, in graphs that may nest.
namespace claret {

/// One file while it is being read.
struct XmlContext {
    const XmlFile& file;
    const ReadOptions& options;
    XmlGraphs& graphs;
    std::size_t value_count = 0;
    std::size_t value_bytes = 0;
    std::vector<std::string> causes_warned_of = {};

    /// Warns once in a file for each cause.
    void warn(pugi::xml_node element, std::string_view cause);
};

/// Reads one graph. A format fills in the words that it uses and how its values are written.
class XmlGraphReader {
public:
    explicit XmlGraphReader(XmlContext& context) : context_(context), file_(context.file) {}
    virtual ~XmlGraphReader() = default;

    /// Adds the graph to the context's drafts.
    void read(pugi::xml_node graph) &&;

protected:
    struct Target {
        Owner kind;
        std::uint32_t index;
    };
    struct EdgeWords {
        const char* source;
        const char* target;
        const char* directed;
    };

    virtual EdgeWords edge_words(pugi::xml_node edge) const = 0;
    virtual bool edges_are_directed(pugi::xml_node graph) const = 0;
    /// Whether a child of a graph, node or edge is one that describes it.
    virtual bool is_description(std::string_view element_name) const = 0;
    virtual void read_name_and_class(pugi::xml_node graph) = 0;
    virtual void read_values(pugi::xml_node element, Target target) = 0;

    /// Charges a value to the limits of the file.
    void count_value(std::string_view text);
    void add_value(Target target, std::string_view name, Declared declared, std::string_view text);
    void add_graph_class(Declared declared, std::string_view text);

    XmlContext& context_;
    const XmlFile& file_;
    Draft draft_;

private:
    void read_level(pugi::xml_node graph, int depth);
    void read_node(pugi::xml_node node, int depth);
    void read_edge(pugi::xml_node edge, bool directed_by_default, std::size_t number);

    PartIndex parts_;
    std::vector<std::pair<pugi::xml_node, bool>> edges_;
};

void read_graphml(pugi::xml_node root, XmlContext& context);
void read_gxl(pugi::xml_node root, XmlContext& context);

/// The <desc> of a GraphML key whose text is to be taken as it stands: untrimmed, and never as a number.
inline constexpr const char* verbatim_key_note = "verbatim text";

}  // namespace claret
