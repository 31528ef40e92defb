#include "store/sections.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <atomic>
#include <bit>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <cstring>
#include <fstream>

#include "claret/error.hpp"

namespace claret {
namespace {

static_assert(std::endian::native == std::endian::little, "the model format is little-endian");

constexpr std::string_view magic{
    "\x89"
    "CLARET\n",
    8};
constexpr std::size_t block_bytes = 16'384;
constexpr std::size_t section_alignment = 64;

struct Head {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t section_count;
    std::uint64_t payload_bytes;
};

struct DirectoryEntry {
    std::array<char, 32> name;
    std::uint64_t offset;  // from the start of the payload
    std::uint64_t size;
};

std::size_t aligned(std::size_t size) {
    return (size + section_alignment - 1) / section_alignment * section_alignment;
}

std::size_t block_count(std::size_t payload_bytes) {
    return (payload_bytes + block_bytes - 1) / block_bytes;
}

std::size_t payload_offset(const Head& head) {
    return aligned(sizeof(Head) + head.section_count * sizeof(DirectoryEntry));
}

template <class T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T value_at(std::string_view file, std::size_t offset) {
    T value;
    std::memcpy(&value, file.data() + offset, sizeof value);
    return value;
}

}  // namespace

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// Owns a model's bytes and remembers which blocks have been found sound.
class BlockChecker {
public:
    std::string name;
    std::shared_ptr<const void> storage;
    std::string_view file, payload, checksums;
    mutable std::vector<std::atomic<bool>> sound;

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}: the model is damaged: {}", name, cause));
    }

    void verify(std::string_view range) const {
        const std::size_t begin = range.data() - payload.data();
        for (std::size_t block = begin / block_bytes; block * block_bytes < begin + range.size(); ++block) {
            if (sound[block].load(std::memory_order_relaxed)) continue;
            if (checksum(payload.substr(block * block_bytes, block_bytes), block) !=
                value_at<std::uint64_t>(checksums, 8 * block)) {
                fail(fmt::format("wrong checksum for the block at byte {}",
                                 payload.data() - file.data() + block * block_bytes));
            }
            sound[block].store(true, std::memory_order_relaxed);
        }
    }
};

std::string_view Bytes::read(std::size_t offset, std::size_t count) const {
    require(offset <= size() && count <= size() - offset, "a reference leads outside its section");
    const std::string_view range = bytes_.substr(offset, count);
    if (checker_ != nullptr && count > 0) checker_->verify(range);
    return range;
}

void Bytes::fail(std::string_view what) const {
    if (checker_ != nullptr) checker_->fail(what);
    throw InputError(fmt::format("the model is damaged: {}", what));
}

Sections Sections::open(const std::filesystem::path& path) {
    namespace ipc = boost::interprocess;
    const auto file = std::make_shared<BlockChecker>();
    file->name = path.string();
    std::error_code error;
    if (std::filesystem::is_directory(path, error))
        throw InputError(
            fmt::format("{}: expected a model from `claret learn` but found a folder", file->name));
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw InputError(fmt::format("{}: cannot open the model: {}", file->name, error.message()));
    try {
        if (size > 0) {
            const auto region = std::make_shared<ipc::mapped_region>(
                ipc::file_mapping(path.c_str(), ipc::read_only), ipc::read_only);
            file->file = {static_cast<const char*>(region->get_address()), region->get_size()};
            file->storage = region;
        }
    } catch (const ipc::interprocess_exception& failure) {
        throw InputError(fmt::format("{}: cannot open the model: {}", file->name, failure.what()));
    }
    return parse(file);
}

Sections Sections::from_bytes(std::string_view bytes) {
    const auto file = std::make_shared<BlockChecker>();
    const auto copy = std::make_shared<const std::string>(bytes);
    file->name = "model bytes";
    file->file = *copy;
    file->storage = copy;
    return parse(file);
}

bool Sections::starts_with_magic(const std::filesystem::path& path) {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent)) return false;
    std::string start(magic.size(), ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), magic.size());
    return start == magic;
}

Sections Sections::parse(const std::shared_ptr<BlockChecker>& file) {
    const std::string_view bytes = file->file;
    if (!bytes.starts_with(magic)) {
        throw InputError(
            fmt::format("{}: not a Claret model, or damaged at its start; `claret learn` makes one, and it "
                        "is named before the data",
                        file->name));
    }
    if (bytes.size() < sizeof(Head)) file->fail("the file is cut short");
    const auto head = value_at<Head>(bytes, 0);
    if (head.version != model_format_version) {
        throw InputError(
            fmt::format("{}: the model has format version {} and this Claret reads version {}: "
                        "it comes from a newer Claret, or is damaged",
                        file->name, head.version, model_format_version));
    }
    const std::size_t start = payload_offset(head), blocks = block_count(head.payload_bytes);
    if (head.payload_bytes > bytes.size() || start + head.payload_bytes + 8 * blocks + 8 != bytes.size()) {
        file->fail("the file is cut short or has the wrong length");
    }
    file->payload = bytes.substr(start, head.payload_bytes);
    file->checksums = bytes.substr(start + head.payload_bytes, 8 * blocks);
    if (checksum(file->checksums, checksum(bytes.substr(0, start), 0)) !=
        value_at<std::uint64_t>(bytes, bytes.size() - 8)) {
        file->fail("wrong checksum for the directory");
    }
    file->sound = std::vector<std::atomic<bool>>(blocks);

    Sections sections;
    sections.absent_ = Bytes({}, file, file.get());
    sections.payload_ = Bytes(file->payload, file, file.get());
    for (std::size_t index = 0; index < head.section_count; ++index) {
        const auto entry = value_at<DirectoryEntry>(bytes, sizeof(Head) + index * sizeof(DirectoryEntry));
        if (entry.offset % section_alignment != 0 || entry.offset > head.payload_bytes ||
            entry.size > head.payload_bytes - entry.offset) {
            file->fail("a section lies outside the file");
        }
        const std::string name(entry.name.data(), strnlen(entry.name.data(), entry.name.size()));
        sections.sections_[name] = Bytes(file->payload.substr(entry.offset, entry.size), file, file.get());
    }
    return sections;
}

void Sections::write(const std::function<void(std::string_view)>& sink) const {
    Head head{{}, model_format_version, static_cast<std::uint32_t>(sections_.size()), 0};
    magic.copy(head.magic.data(), head.magic.size());
    std::string directory;
    for (const auto& [name, bytes] : sections_) {
        DirectoryEntry entry{{}, head.payload_bytes, bytes.size()};
        name.copy(entry.name.data(), entry.name.size());
        directory += bytes_of(entry);
        head.payload_bytes += aligned(bytes.size());
    }
    directory.insert(0, bytes_of(head));
    directory.resize(payload_offset(head));
    sink(directory);

    std::string block, checksums;
    const auto close_block = [&] {
        checksums += bytes_of(checksum(block, checksums.size() / 8));
        sink(block);
        block.clear();
    };
    for (const auto& [name, bytes] : sections_) {
        for (std::size_t done = 0; done < bytes.size();) {
            const std::size_t count = std::min(bytes.size() - done, block_bytes - block.size());
            block += bytes.read(done, count);
            done += count;
            block.resize(aligned(block.size()));
            if (block.size() == block_bytes) close_block();
        }
    }
    if (!block.empty()) close_block();
    sink(checksums);
    sink(bytes_of(checksum(checksums, checksum(directory, 0))));
}

void Sections::verify_all() const {
    payload_.read(0, payload_.size());
}

}  // namespace claret
