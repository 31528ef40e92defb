#include "formats/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>

#include "formats/limits.hpp"
#include "formats/values.hpp"
#include "support/text.hpp"
#include "support/to_utf8.hpp"

namespace claret {
namespace {

/// The place of the first character reference that stands for no character, or npos. pugixml would end the
/// text at &#0; and turn the others into bytes that are not UTF-8.
std::size_t find_bad_reference(std::string_view xml) {
    if (!xml.contains("&#")) return std::string_view::npos;
    for (std::size_t at = 0; (at = xml.find_first_of("&<", at)) != std::string_view::npos; ++at) {
        const std::string_view rest = xml.substr(at);
        if (rest.starts_with("<![CDATA[") || rest.starts_with("<!--")) {
            at = std::min(xml.find(rest[2] == '[' ? "]]>" : "-->", at), xml.size());
        } else if (rest.starts_with("&#")) {
            const bool hexadecimal = rest.starts_with("&#x");
            std::uint32_t point = 0;  // stays when out of range
            const char* digits = rest.begin() + (hexadecimal ? 3 : 2);
            const char* end = std::from_chars(digits, rest.end(), point, hexadecimal ? 16 : 10).ptr;
            if (end != digits && (point == 0 || !boost::locale::utf::is_valid_codepoint(point))) return at;
        }
    }
    return std::string_view::npos;
}

}  // namespace

XmlFile::XmlFile(TextSource& source, std::string start) : name_(source.name()), text_(std::move(start)) {
    read_within_limits(source);
    if (trimmed(text_).empty()) throw InputError(fmt::format("{}: the file is empty", name_));
    if (utf8_prefix_length(text_) < text_.size()) convert_to_utf8();
    constexpr unsigned how =
        pugi::parse_default | pugi::parse_doctype | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata;
    const pugi::xml_parse_result result =
        document_.load_buffer(text_.data(), text_.size(), how, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!result)
        throw InputError(fmt::format("{}: malformed XML: {}", place(result.offset), result.description()));
    // pugixml stops at a NUL byte as if the file ended there.
    if (const std::size_t nul = text_.find('\0'); nul <= text_.rfind('>'))
        throw InputError(
            fmt::format("{}: malformed XML: a NUL byte", place(static_cast<std::ptrdiff_t>(nul))));
    if (const std::size_t reference = find_bad_reference(text_); reference != std::string::npos)
        throw InputError(
            fmt::format("{}: malformed XML: a reference (&#...;) to a character that does not exist",
                        place(static_cast<std::ptrdiff_t>(reference))));
    for (const pugi::xml_node node : document_) {
        if (node.type() == pugi::node_doctype && std::string_view(node.value()).contains("<!ENTITY"))
            fail(node, "it declares XML entities, which are never expanded; write their text in place");
    }
}

void XmlFile::read_within_limits(TextSource& source) {
    while (source.read_more(text_)) {
        if (text_.size() > max_xml_bytes)
            throw InputError(
                fmt::format("{}: more than {} MiB of XML, which is the limit", name_, max_xml_bytes >> 20U));
    }
    if (text_.size() > max_xml_markup && count_markup(text_) > max_xml_markup)
        throw InputError(fmt::format("{}: more than {} XML tags and attributes, which is the limit", name_,
                                     max_xml_markup));
}

void XmlFile::convert_to_utf8() {
    const auto first_stray = static_cast<std::ptrdiff_t>(utf8_prefix_length(text_));
    document_.load_buffer(text_.data(), text_.find('>') + 1, pugi::parse_declaration | pugi::parse_fragment,
                          pugi::encoding_utf8);
    ToUtf8 converter(document_.first_child().attribute("encoding").as_string("UTF-8"));
    std::string bytes = text_, utf8;  // text_ still has to give the line of a fault
    if (!converter.is_available() || !converter.convert(bytes, utf8) || !bytes.empty()) {
        throw InputError(fmt::format(
            "{}: the text is not UTF-8, nor in an encoding that it declares; save the file as UTF-8",
            place(first_stray)));
    }
    text_ = std::move(utf8);
}

std::string XmlFile::place(std::ptrdiff_t offset) const {
    const auto goal = std::min<std::size_t>(std::max<std::ptrdiff_t>(offset, 0), text_.size());
    if (goal < counted_bytes_) {
        counted_bytes_ = 0;
        counted_lines_ = 1;
    }
    counted_lines_ += std::count(text_.data() + counted_bytes_, text_.data() + goal, '\n');
    counted_bytes_ = goal;
    return fmt::format("{}: line {}", name_, counted_lines_);
}

void XmlFile::fail(pugi::xml_node element, std::string_view cause) const {
    throw PlacedError(fmt::format("{}: {}", place(element), cause));
}

std::string_view XmlFile::required(pugi::xml_node element, const char* attribute) const {
    const pugi::xml_attribute found = element.attribute(attribute);
    if (found.empty()) fail(element, fmt::format(R"(<{}> has no "{}")", element.name(), attribute));
    return found.value();
}

bool XmlFile::flag(pugi::xml_node element, const char* attribute, bool when_absent) const {
    const pugi::xml_attribute found = element.attribute(attribute);
    if (found.empty()) return when_absent;
    const std::optional<bool> value = parse_boolean(trimmed(found.value()));
    if (!value)
        fail(element, fmt::format(R"("{}" must be true or false, not "{:.200}")", attribute, found.value()));
    return *value;
}

void XmlFile::refuse_unless_extension(pugi::xml_node element) const {
    const auto prefix = [](std::string_view name) { return name.substr(0, name.find(':') + 1); };
    const std::string_view name = local_name(element);
    // Passing over an XInclude would lose a piece of the graph.
    const bool is_extension = prefix(element.name()) != prefix(element.parent().name()) && name != "include";
    if (element.type() != pugi::node_element || is_extension) return;
    const bool hyperedge = name == "hyperedge" || name == "rel";
    fail(element, fmt::format("<{:.200}> inside <{}> is not supported{}", name, local_name(element.parent()),
                              hyperedge ? ": a relation joins two parts" : ""));
}

std::size_t count_markup(std::string_view xml) {
    std::size_t count = 0;
    char previous = 0;
    for (const char next : xml) {
        // An empty element or a CDATA section counts twice, as if it had an end tag.
        count += next == '<' || next == '=' || (next == '>' && (previous == '/' || previous == ']')) ? 1 : 0;
        previous = next;
    }
    return count;
}

std::string_view local_name(pugi::xml_node element) {
    const std::string_view name = element.name();
    return name.substr(name.find(':') + 1);
}

pugi::xml_node child_named(pugi::xml_node element, std::string_view name) {
    return element.find_child([&](pugi::xml_node child) { return local_name(child) == name; });
}

std::string text_in(pugi::xml_node element) {
    std::string text = element.value();
    for (const pugi::xml_node child : element) {
        if (child.type() != pugi::node_element) text += child.value();
    }
    return text;
}

}  // namespace claret
