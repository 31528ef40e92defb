#include "formats/file_kinds.hpp"

#include <fmt/format.h>

#include "claret/error.hpp"
#include "formats/tu.hpp"
#include "formats/values.hpp"
#include "store/sections.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

namespace fs = std::filesystem;

std::string_view without_gzip_ending(const fs::path& path) {
    const std::string_view name = path.native();
    return name.substr(0, name.size() - (has_gzip_ending(path) ? 3 : 0));
}

/// As a pattern or an array of them does. SMILES may start with a bracket too.
bool starts_like_patterns(std::string_view start) {
    start = trimmed(start);
    if (start.starts_with('[')) start = trimmed(start.substr(1));
    return start.find_first_of("{]") == 0;
}

/// What a file with the ending of a well-known format is, and what to do with it. Empty for any other.
std::string_view advice_by_ending(std::string_view ending) {
    if (is_one_of(ending, {".sdf", ".sd", ".mol", ".mol2", ".smi", ".smiles", ".pdb"}))
        return "a file of molecules; read it with RDKit, and save them with Python's claret.write_patterns";
    if (is_one_of(ending, {".csv", ".tsv", ".xlsx", ".parquet"}))
        return "a table; make graphs of its rows in Python, and save them with claret.write_patterns";
    if (is_one_of(ending, {".gml", ".dot", ".gv", ".net", ".edgelist", ".adjlist", ".g6"}))
        return "a graph in another format; read it with networkx, and save it as GraphML";
    if (is_one_of(ending, {".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"}))
        return "an archive; unpack it first";
    return "";
}

/// Empty where the JSON parser will have more to say.
std::string instead_of_json(const fs::path& path, std::string_view text) {
    if (Sections::starts_with_magic(path))
        return "this is a Claret model; a command that takes MODEL wants it before DATA";
    if (starts_like_xml(text)) return "this seems to be XML; name it .graphml, .gxl or .xml";
    if (const fs::path edge_file = tu_edge_file_for(path); !edge_file.empty()) {
        return fmt::format(
            "this is one file of a TU data set; give its folder, or {} with the rest beside it",
            edge_file.filename().string());
    }
    if (const std::string_view advice = advice_by_ending(format_ending(path)); !advice.empty())
        return fmt::format("this seems to be {}", advice);
    const bool has_second_mark = text.starts_with("\xef\xbb\xbf");
    if (text.starts_with('[') || has_second_mark) return "";
    if (text.contains('\0')) return "this is not text";
    return fmt::format(R"(this is text that starts with "{:.40}")",
                       text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace

bool has_gzip_ending(const fs::path& path) {
    return path.native().ends_with(".gz") || path.native().ends_with(".GZ");
}

std::string format_ending(const fs::path& path) {
    const std::string_view name = without_gzip_ending(path);
    const std::size_t dot = name.find_last_of("./");
    if (dot == std::string_view::npos || name[dot] != '.') return "";
    return lower_case(name.substr(dot));
}

std::string without_ending(const fs::path& path) {
    const std::string_view name = without_gzip_ending(path);
    return std::string(name.substr(0, name.size() - format_ending(path).size()));
}

FileKind kind_by_name(const fs::path& path) {
    const std::string ending = format_ending(path);
    if (is_one_of(ending, {".json", ".jsonl", ".ndjson"})) return FileKind::json;
    if (is_one_of(ending, {".graphml", ".graphmlz", ".gxl"})) return FileKind::xml_graphs;
    if (ending == ".cxl") return FileKind::list;
    return is_tu_edge_file(path) ? FileKind::tu : FileKind::other;
}

FileKind kind_by_start(const fs::path& path) {
    TextSource source(path);
    const std::string start = read_start(source);
    const auto has_element = [&](const std::string& name) {
        return start.contains('<' + name) || start.contains(':' + name);
    };
    if (!starts_like_xml(start)) return starts_like_patterns(start) ? FileKind::json : FileKind::other;
    if (has_element("GraphCollection")) return FileKind::list;
    return has_element("gxl") || has_element("graphml") ? FileKind::xml_graphs : FileKind::other_xml;
}

std::string read_start(TextSource& source) {
    constexpr std::size_t enough = std::size_t{1} << 20U;
    std::string start;
    while (trimmed(start).empty() && start.size() < enough && source.read_more(start)) continue;
    return start;
}

bool starts_like_xml(std::string_view start) {
    return trimmed(start).starts_with('<');
}

void refuse_unless_json(const fs::path& path, std::string_view start) {
    const std::string_view text = trimmed(start);
    if (text.empty() || starts_like_patterns(text)) return;
    if (const std::string found = instead_of_json(path, text); !found.empty()) {
        throw InputError(fmt::format("{}: expected patterns as node-link JSON, GraphML, GXL or TU, but {}",
                                     display_name(path), printable(found)));
    }
}

}  // namespace claret
