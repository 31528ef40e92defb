#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "claret/error.hpp"
#include "support/input.hpp"

namespace claret {

/// A parsed XML file that can say on which line an element stands. It never opens another file or address.
class XmlFile {
public:
    /// `start` has already been taken from `source`.
    XmlFile(TextSource& source, std::string start);

    /// Its children are the root elements: several, if files were joined end to end.
    pugi::xml_node document() const { return document_; }
    /// Such as "a.gxl: line 7". Takes time in proportion to the distance from the element asked about before.
    std::string place(pugi::xml_node element) const { return place(element.offset_debug()); }
    [[noreturn]] void fail(pugi::xml_node element, std::string_view cause) const;

    /// Calls `work`, and adds the element's place to an InputError that has none yet.
    template <class Work>
    void at(pugi::xml_node element, const Work& work) const {
        try {
            work();
        } catch (const PlacedError&) {
            throw;
        } catch (const InputError& error) {
            fail(element, error.what());
        }
    }

    /// The value of an XML attribute that must be there.
    std::string_view required(pugi::xml_node element, const char* attribute) const;
    /// The value of an XML attribute that says true or false.
    bool flag(pugi::xml_node element, const char* attribute, bool when_absent) const;
    /// Refuses an element that a reader has no use for, unless a prefix marks it as some tool's extension.
    void refuse_unless_extension(pugi::xml_node element) const;

private:
    struct PlacedError : InputError {
        using InputError::InputError;
    };

    std::string place(std::ptrdiff_t offset) const;
    void read_within_limits(TextSource& source);
    void convert_to_utf8();

    std::string name_;
    std::string text_;
    pugi::xml_document document_;
    mutable std::size_t counted_bytes_ = 0;
    mutable std::size_t counted_lines_ = 1;
};

/// An upper bound on the tags and XML attributes, which are what costs memory.
std::size_t count_markup(std::string_view xml);

/// An element's name without its namespace prefix. Empty for text and comments.
std::string_view local_name(pugi::xml_node element);

/// The first child with this local name, or an empty node.
pugi::xml_node child_named(pugi::xml_node element, std::string_view name);

/// The text and CDATA directly inside an element.
std::string text_in(pugi::xml_node element);

}  // namespace claret
