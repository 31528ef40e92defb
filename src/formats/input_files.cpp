#include "formats/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "claret/error.hpp"
#include "formats/tu.hpp"
#include "formats/values.hpp"
#include "formats/xml_graphs.hpp"
#include "support/input.hpp"

namespace claret {
namespace {

namespace fs = std::filesystem;

/// What a file holds, as far as its name or its first bytes tell.
enum class Content { json, xml_graphs, other_xml, list, tu, other };

std::string_view without_gzip_ending(const fs::path& path) {
    const std::string_view name = path.native();
    return name.substr(0, name.size() - (has_gzip_ending(path) ? 3 : 0));
}

std::string without_ending(const fs::path& path) {
    const std::string_view name = without_gzip_ending(path);
    return std::string(name.substr(0, name.size() - format_ending(path).size()));
}

Content content_by_name(const fs::path& path) {
    const std::string ending = format_ending(path);
    if (ending == ".json" || ending == ".jsonl" || ending == ".ndjson") return Content::json;
    if (ending == ".graphml" || ending == ".graphmlz" || ending == ".gxl") return Content::xml_graphs;
    if (ending == ".cxl") return Content::list;
    return is_tu_edge_file(path) ? Content::tu : Content::other;
}

Content content_by_start(const fs::path& path) {
    TextSource source(path);
    const std::string start = read_start(source);
    const auto mentions = [&](std::string_view word) { return start.find(word) != std::string::npos; };
    if (!starts_like_xml(start)) return Content::json;
    if (mentions("<GraphCollection")) return Content::list;
    return mentions("<gxl") || mentions("<graphml") || mentions(":graphml") ? Content::xml_graphs
                                                                            : Content::other_xml;
}

InputFile::Format format_of(Content content) {
    if (content == Content::tu) return InputFile::Format::tu;
    return content == Content::json ? InputFile::Format::json : InputFile::Format::xml;
}

std::vector<InputFile> files_in_list(const fs::path& list, const ReadOptions& options) {
    std::vector<InputFile> files;
    for (ListEntry& entry : read_cxl(list, options)) {
        files.push_back({entry.path, InputFile::Format::xml, without_ending(entry.path.filename()), "",
                         std::move(entry.label), list});
    }
    return files;
}

class FolderWalk {
public:
    FolderWalk(const fs::path& root, const ReadOptions& options) : root_(root), options_(options) {}

    std::vector<InputFile> files() && {
        visit(root_, "", "");
        if (!listed_.empty()) leave_out_what_lists_cover();
        if (files_.empty())
            throw InputError(fmt::format("{}: the folder holds no pattern files", root_.string()));
        return std::move(files_);
    }

private:
    void visit(const fs::path& folder, const std::string& prefix, const std::string& label) {
        std::error_code error;
        const fs::directory_iterator listing(folder, error);
        if (error) throw InputError(fmt::format("{}: {}", folder.string(), error.message()));
        const fs::path real = fs::canonical(folder);
        if (!open_folders_.insert(real).second) return;  // a link to a folder above

        std::vector<std::pair<std::string, bool>> entries;
        for (const fs::directory_entry& entry : listing) {
            entries.emplace_back(entry.path().filename(), entry.is_directory(error));
        }
        std::sort(entries.begin(), entries.end());
        for (const auto& [name, is_folder] : entries) {
            if (name.starts_with('.')) continue;
            if (is_folder) {
                visit(folder / name, prefix + name + '/',
                      prefix.empty() && uses_default_class(options_) ? name : label);
            } else {
                add_file(folder / name, prefix + without_ending(name), label);
            }
        }
        open_folders_.erase(real);
    }

    void add_file(fs::path path, std::string stem, const std::string& label) {
        const Content content =
            format_ending(path) == ".xml" ? content_by_start(path) : content_by_name(path);
        if (content == Content::list) {
            for (InputFile& file : files_in_list(path, options_)) {
                file.folder_class = label;
                // The lists of one data set may overlap.
                if (listed_.emplace(file.path.lexically_normal(), file.listed_class).second)
                    files_.push_back(std::move(file));
            }
        } else if (content != Content::other && content != Content::other_xml) {
            files_.push_back({std::move(path), format_of(content), std::move(stem), label});
            unlisted_.push_back(files_.size() - 1);
        }
    }

    // A GXL file that no list names would be a pattern without a class among the others.
    void leave_out_what_lists_cover() {
        std::vector<fs::path> strays;
        for (const std::size_t index : unlisted_) {
            fs::path& path = files_[index].path;
            const auto entry = listed_.lower_bound({path.lexically_normal(), std::nullopt});
            const bool listed = entry != listed_.end() && entry->first == path.lexically_normal();
            if (!listed && format_ending(path) != ".gxl") continue;
            if (!listed) strays.push_back(path);
            path.clear();
        }
        std::erase_if(files_, [](const InputFile& file) { return file.path.empty(); });
        if (!strays.empty() && options_.warn) {
            options_.warn(fmt::format("{}: left out the GXL files that no list names: {}, such as {}",
                                      root_.string(), strays.size(), strays.front().string()));
        }
    }

    const fs::path& root_;
    const ReadOptions& options_;
    std::vector<InputFile> files_;
    std::vector<std::size_t> unlisted_;  // the files that were found in folders, not in lists
    std::set<std::pair<fs::path, std::optional<std::string>>> listed_;
    std::set<fs::path> open_folders_;
};

std::vector<InputFile> files_at(const fs::path& path, const ReadOptions& options) {
    if (path == "-") return {{path, InputFile::Format::unknown, "input"}};
    std::error_code reported_on_opening;
    const fs::file_status status = fs::status(path, reported_on_opening);
    if (fs::is_directory(status)) return FolderWalk(path, options).files();
    const std::string stem = without_ending(path.filename());
    if (!fs::is_regular_file(status)) return {{path, InputFile::Format::unknown, stem}};
    Content content = content_by_name(path);
    if (content == Content::other) content = content_by_start(path);
    if (content == Content::list) return files_in_list(path, options);
    return {{path, format_of(content), stem}};
}

}  // namespace

void InputFile::complete(Pattern& pattern, std::size_t number) const {
    if (pattern.name.empty()) pattern.name = number == 0 ? stem : fmt::format("{}#{}", stem, number);
    if (listed_class) {
        pattern.classes.clear();
        add_class(pattern.classes, *listed_class);
    }
    if (pattern.classes.empty()) add_class(pattern.classes, folder_class);
}

std::vector<InputFile> input_files(const std::vector<fs::path>& paths, const ReadOptions& options) {
    std::vector<InputFile> files;
    for (const fs::path& path : paths) std::ranges::move(files_at(path, options), std::back_inserter(files));
    return files;
}

std::string format_ending(const fs::path& path) {
    const std::string_view name = without_gzip_ending(path);
    const std::size_t dot = name.find_last_of("./");
    if (dot == std::string_view::npos || name[dot] != '.') return "";
    return lower_case(name.substr(dot));
}

bool has_gzip_ending(const fs::path& path) {
    return path.native().ends_with(".gz") || path.native().ends_with(".GZ");
}

}  // namespace claret
