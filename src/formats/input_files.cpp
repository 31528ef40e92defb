#include "formats/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "claret/error.hpp"
#include "formats/file_kinds.hpp"
#include "formats/values.hpp"
#include "formats/xml_graphs.hpp"

namespace claret {
namespace {

namespace fs = std::filesystem;

using InputFiles = std::vector<InputFile>;

/// One spelling for "a", "./a/" and "/here/a". Links are not followed, so that they keep their names.
fs::path full_path(const fs::path& path) {
    const fs::path full = fs::absolute(path).lexically_normal();
    return full.has_filename() ? full : full.parent_path();
}

InputFile::Format format_of(FileKind kind) {
    if (kind == FileKind::tu) return InputFile::Format::tu;
    // The JSON reader says what any other file seems to be.
    return kind == FileKind::json || kind == FileKind::other ? InputFile::Format::json
                                                             : InputFile::Format::xml;
}

void add_listed_files(const fs::path& list, const std::string& folder_class, const ReadOptions& options,
                      InputFiles& files) {
    for (ListEntry& entry : read_cxl(list, options)) {
        files.push_back({entry.path, InputFile::Format::xml, without_ending(entry.path.filename()),
                         folder_class, std::move(entry.label), list});
    }
}

/// Where files come both from lists and by themselves, as from a whole folder, the lists decide what is read.
void let_lists_decide(InputFiles& files, const ReadOptions& options) {
    std::set<fs::path> listed, folders;
    for (const InputFile& file : files) {
        if (!file.list.empty()) folders.insert(listed.insert(full_path(file.path)).first->parent_path());
    }
    const auto repeats_a_list = [&](const InputFile& file) {
        return file.list.empty() && !file.path.empty() && listed.contains(full_path(file.path));
    };
    if (listed.empty() || std::ranges::none_of(files, repeats_a_list)) return;

    std::set<std::pair<fs::path, std::optional<std::string>>> entries;  // the lists of a data set may overlap
    std::vector<fs::path> strays;                                       // would be patterns without a class
    InputFiles kept;
    for (InputFile& file : files) {
        if (!file.list.empty()) {
            if (!entries.emplace(full_path(file.path), file.listed_class).second) continue;
        } else if (repeats_a_list(file)) {
            continue;
        } else if (format_ending(file.path) == ".gxl" &&
                   folders.contains(full_path(file.path).parent_path())) {
            strays.push_back(file.path);
            continue;
        }
        kept.push_back(std::move(file));
    }
    files = std::move(kept);
    if (!strays.empty() && options.warn) {
        options.warn(fmt::format("left out the GXL files that no list names: {}, such as {}", strays.size(),
                                 strays.front().string()));
    }
}

/// The names in a folder, in order and without hidden ones, each with whether it is a folder.
std::map<std::string, bool> visible_entries(const fs::path& folder) {
    std::error_code error;
    const fs::directory_iterator listing(folder, error);
    if (error) throw InputError(fmt::format("{}: {}", folder.string(), error.message()));
    std::map<std::string, bool> entries;
    for (const fs::directory_entry& entry : listing) {
        if (std::string name = entry.path().filename(); !name.starts_with('.'))
            entries.emplace(std::move(name), entry.is_directory(error));
    }
    return entries;
}

/// What a file that turns up in a folder holds. Nothing if it is to be passed over.
std::optional<FileKind> kind_in_folder(const fs::path& path) {
    const bool is_xml = format_ending(path) == ".xml";
    const FileKind kind = is_xml ? kind_by_start(path) : kind_by_name(path);
    if (kind == (is_xml ? FileKind::other_xml : FileKind::other)) return std::nullopt;
    return kind;
}

class FolderWalk {
public:
    FolderWalk(const ReadOptions& options, InputFiles& files) : options_(options), files_(files) {}

    /// A class folder is read as it would be within its parent.
    void add(const fs::path& root, bool is_class_folder) {
        const std::size_t before = files_.size();
        visit(root, is_class_folder ? full_path(root).filename().string() + '/' : "");
        if (files_.size() == before)
            throw InputError(fmt::format("{}: the folder holds no pattern files", root.string()));
    }

private:
    void visit(const fs::path& folder, const std::string& prefix) {
        const std::map<std::string, bool> entries = visible_entries(folder);
        const fs::path real = fs::canonical(folder);
        if (!open_folders_.insert(real).second) return;  // a link to a folder above
        const std::string label = uses_default_class(options_) ? prefix.substr(0, prefix.find('/')) : "";
        for (const auto& [name, is_folder] : entries) {
            fs::path path = folder / name;
            if (is_folder) {
                visit(path, prefix + name + '/');
            } else if (const std::optional<FileKind> kind = kind_in_folder(path); kind == FileKind::list) {
                add_listed_files(path, label, options_, files_);
            } else if (kind) {
                files_.push_back({std::move(path), format_of(*kind), prefix + without_ending(name), label});
            }
        }
        open_folders_.erase(real);
    }

    const ReadOptions& options_;
    InputFiles& files_;
    std::set<fs::path> open_folders_;
};

/// The paths that were given, which a shell may have made of `folder/*`.
class GivenPaths {
public:
    explicit GivenPaths(const std::vector<fs::path>& paths) {
        for (const fs::path& path : paths) {
            std::error_code reported_on_opening;
            const fs::file_status status =
                path == "-" ? fs::file_status() : fs::status(path, reported_on_opening);
            Given& given = given_.emplace_back(Given{path, fs::is_directory(status), std::nullopt});
            if (given.is_folder) class_folders_[full_path(path).parent_path()].insert(full_path(path));
            if (!fs::is_regular_file(status)) continue;
            given.kind = kind_by_name(path);
            if (given.kind == FileKind::other) given.kind = kind_by_start(path);
            if (given.kind == FileKind::tu || given.kind == FileKind::list)
                data_set_folders_.insert(full_path(path).parent_path());
        }
        // With patterns further down, they may be train/ and test/.
        std::erase_if(class_folders_, [](const auto& siblings) {
            return siblings.second.size() < 2 ||
                   !std::ranges::all_of(siblings.second, holds_patterns_only_directly);
        });
    }

    InputFiles files(const ReadOptions& options) const {
        InputFiles files;
        for (const auto& [path, is_folder, kind] : given_) {
            const std::string stem = path == "-" ? "input" : without_ending(path.filename());
            if (is_folder) {
                FolderWalk(options, files).add(path, class_folders_.contains(full_path(path).parent_path()));
            } else if (!kind) {
                files.push_back({path, InputFile::Format::unknown, stem});
            } else if (kind == FileKind::list) {
                add_listed_files(path, "", options, files);
            } else if (kind != FileKind::other ||
                       !data_set_folders_.contains(full_path(path).parent_path())) {
                files.push_back({path, format_of(*kind), stem});
            }
        }
        return files;
    }

private:
    struct Given {
        fs::path path;
        bool is_folder;
        /// Of a regular file.
        std::optional<FileKind> kind;
    };

    static bool holds_pattern_files(const fs::path& folder) {
        return std::ranges::any_of(visible_entries(folder), [&](const auto& entry) {
            return !entry.second && kind_in_folder(folder / entry.first);
        });
    }

    static bool holds_patterns_only_directly(const fs::path& folder) {
        return holds_pattern_files(folder) &&
               std::ranges::none_of(visible_entries(folder), [&](const auto& entry) {
                   return entry.second && holds_pattern_files(folder / entry.first);
               });
    }

    std::vector<Given> given_;
    /// The folders that are classes, by their parent.
    std::map<fs::path, std::set<fs::path>> class_folders_;
    /// Here a file of no known format is a data set's table or README.
    std::set<fs::path> data_set_folders_;
};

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
    InputFiles files = GivenPaths(paths).files(options);
    let_lists_decide(files, options);
    return files;
}

}  // namespace claret
