#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace claret {

inline constexpr std::uint32_t model_format_version = 1;

/// XXH3, 64 bits.
std::uint64_t checksum(std::string_view bytes, std::uint64_t seed);

class BlockChecker;

/// A section's bytes, in memory or in a mapped file. A file's blocks are verified the first time they are
/// read.
class Bytes {
public:
    Bytes() = default;
    Bytes(std::string_view bytes, std::shared_ptr<const void> owner, const BlockChecker* checker)
        : bytes_(bytes), owner_(std::move(owner)), checker_(checker) {}

    std::size_t size() const { return bytes_.size(); }
    /// Throws InputError if the range is damaged or lies outside the section.
    std::string_view read(std::size_t offset, std::size_t count) const;
    /// Throws the InputError of a damaged model unless `holds`.
    void require(bool holds, std::string_view what) const {
        if (!holds) fail(what);
    }

private:
    [[noreturn]] void fail(std::string_view what) const;

    std::string_view bytes_;
    std::shared_ptr<const void> owner_;
    const BlockChecker* checker_ = nullptr;
};

/// A section as an array of T.
template <class T>
class Stored : public Bytes {
public:
    Stored() = default;
    explicit Stored(Bytes bytes) : Bytes(std::move(bytes)) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): an array counts elements, not bytes
    std::size_t size() const { return Bytes::size() / sizeof(T); }
    std::span<const T> view(std::size_t first, std::size_t count) const {
        require(first <= size() && count <= size() - first, "a reference leads outside its section");
        return {reinterpret_cast<const T*>(read(first * sizeof(T), count * sizeof(T)).data()), count};
    }
    std::span<const T> all() const { return view(0, size()); }
    std::vector<T> copy() const { return {all().begin(), all().end()}; }
};

/// The named arrays that make up a model, and their file format (docs/model-format.md). Copies share the
/// arrays.
class Sections {
public:
    /// Maps the file and checks its head. The rest is checked as it is used.
    static Sections open(const std::filesystem::path& path);
    static Sections from_bytes(std::string_view bytes);
    static bool starts_with_magic(const std::filesystem::path& path);

    /// Takes over a vector or a string, and replaces any section of that name.
    template <class Container>
    void put(const std::string& name, Container values) {
        const auto owner = std::make_shared<const Container>(std::move(values));
        const std::string_view bytes(reinterpret_cast<const char*>(owner->data()),
                                     owner->size() * sizeof(*owner->data()));
        sections_[name] = Bytes(bytes, owner, nullptr);
    }

    /// An absent section is empty.
    template <class T>
    Stored<T> get(std::string_view name) const {
        const auto found = sections_.find(name);
        return Stored<T>(found == sections_.end() ? absent_ : found->second);
    }

    void write(const std::function<void(std::string_view)>& sink) const;
    void verify_all() const;

private:
    static Sections parse(const std::shared_ptr<BlockChecker>& file);

    std::map<std::string, Bytes, std::less<>> sections_;
    Bytes absent_;
    Bytes payload_;
};

}  // namespace claret
