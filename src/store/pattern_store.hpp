#pragma once

#include "claret/pattern.hpp"
#include "store/sections.hpp"

namespace claret {

/// Packs patterns one after another, each complete in itself.
class PatternStoreBuilder {
public:
    void add(const Pattern& pattern);
    void put_into(Sections& sections) &&;

private:
    std::string bytes_;
    std::vector<std::uint64_t> starts_{0};
};

/// The learned patterns of a model, unpacked on demand.
class PatternStore {
public:
    explicit PatternStore(const Sections& sections);

    std::size_t size() const { return starts_.size() - 1; }
    Pattern pattern(std::size_t index) const;
    std::string_view name(std::size_t index) const;
    std::string_view packed(std::size_t index) const;

private:
    Stored<char> bytes_;
    Stored<std::uint64_t> starts_;
};

}  // namespace claret
