#pragma once

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "claret/explain.hpp"
#include "claret/read.hpp"
#include "harness.hpp"

namespace claret::test {

/// The elements of a picture or a page, in order. Pages are well-formed XML after their doctype.
class Markup {
public:
    struct Element {
        std::string name;
        const boost::property_tree::ptree* tree;

        std::string attribute(const std::string& key) const { return tree->get("<xmlattr>." + key, ""); }
        std::string tooltip() const { return tree->get("title", ""); }
        const std::string& text() const { return tree->data(); }
    };

    explicit Markup(const std::string& text) {
        std::istringstream stream(text);
        boost::property_tree::read_xml(stream, root_);
        collect(root_);
    }
    Markup(const Markup&) = delete;

    const std::vector<Element>& elements() const { return elements_; }
    std::vector<Element> all(std::string_view name) const {
        std::vector<Element> found = elements_;
        std::erase_if(found, [&](const Element& element) { return element.name != name; });
        return found;
    }
    /// The circle of the part with this id.
    Element part(const std::string& id) const {
        std::vector<Element> found = all("circle");
        std::erase_if(found, [&](const Element& circle) {
            const std::string tooltip = circle.tooltip();
            return tooltip.substr(0, tooltip.find_first_of(" \n")) != id;
        });
        REQUIRE(found.size() == 1);
        return found.front();
    }

private:
    void collect(const boost::property_tree::ptree& tree) {
        for (const auto& [name, child] : tree) {
            if (name == "<xmlattr>") continue;
            elements_.push_back({name, &child});
            collect(child);
        }
    }

    boost::property_tree::ptree root_;
    std::vector<Element> elements_;
};

inline const std::vector<Pattern>& symbols() {
    static const std::vector<Pattern> patterns = read_patterns({project_file("patterns/symbols")});
    return patterns;
}

inline const std::vector<Pattern>& sketches() {
    static const std::vector<Pattern> patterns = read_patterns({project_file("patterns/unknown.jsonl")});
    return patterns;
}

inline const Model& symbol_model() {
    static const Model model = learn(symbols(), {.rule = Rule::sum, .p0 = 0.01});
    return model;
}

inline PatternSource source_of(std::vector<Pattern> patterns) {
    return [patterns = std::move(patterns)](const PatternSink& sink) {
        std::vector<Pattern> batch = patterns;
        sink(batch);
    };
}

/// Parts without attributes, named PREFIX0, PREFIX1 and so on, in a path or a ring.
inline PatternBuilder chain_of(std::uint32_t parts, bool closed, const std::string& prefix = "u") {
    PatternBuilder builder;
    for (std::uint32_t part = 0; part < parts; ++part) {
        builder.add_part('"' + prefix + std::to_string(part) + '"');
        if (part > 0) builder.add_relation(part - 1, part);
    }
    if (closed) builder.add_relation(parts - 1, 0);
    return builder;
}

}  // namespace claret::test
