#include "store/pattern_store.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace claret {
namespace {

/// The low two bits of a value's first number. The other bits hold the whole number, flag or text length.
enum ValueTag : std::uint8_t { whole_tag, real_tag, flag_tag, text_tag };

class Packer {
public:
    explicit Packer(std::string& bytes) : bytes_(bytes) {}

    /// Seven bits to a byte, low ones first (LEB128).
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) bytes_ += static_cast<char>(value | 0x80U);
        bytes_ += static_cast<char>(value);
    }

    void text(std::string_view value) {
        number(value.size());
        bytes_ += value;
    }

    void texts(const std::vector<std::string>& values) {
        number(values.size());
        for (const std::string& value : values) text(value);
    }

    void attributes(const std::vector<Attribute>& list) {
        number(list.size());
        for (const Attribute& attribute : list) {
            text(attribute.name);
            number(attribute.cells.size());
            for (const auto& cell : attribute.cells) {
                number(cell.owner);
                std::visit([this](const auto& held) { value(held); }, cell.value);
            }
        }
    }

private:
    void value(double real) {
        if (real >= 0 && real < 0x1p40 && real == std::floor(real))
            return number(std::uint64_t(real) << 2U | whole_tag);
        number(real_tag);
        bytes_.append(reinterpret_cast<const char*>(&real), sizeof real);
    }
    void value(bool flag) { number((flag ? 4U : 0U) | flag_tag); }
    void value(const std::string& category) {
        number(category.size() << 2U | text_tag);
        bytes_ += category;
    }

    std::string& bytes_;
};

class Unpacker {
public:
    Unpacker(std::string_view bytes, const Bytes& section) : rest_(bytes), section_(section) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const auto byte = static_cast<unsigned char>(take(1).front());
            value |= std::uint64_t{byte & 0x7fU} << (shift % 64);
            if (byte < 0x80) return value;
        }
    }

    std::string_view text() { return take(number()); }

    template <class Set>
    void attributes(const Set& set) {
        for (std::uint64_t left = number(); left > 0; --left) {
            const std::string_view name = text();
            for (std::uint64_t cells = number(); cells > 0; --cells) {
                const std::uint32_t owner = number();
                set(owner, name, value());
            }
        }
    }

private:
    std::string_view take(std::size_t count) {
        section_.require(count <= rest_.size(), "a pattern is cut short");
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }

    Value value() {
        const std::uint64_t tagged = number(), content = tagged >> 2U;
        if (tagged % 4 == whole_tag) return static_cast<double>(content);
        if (tagged % 4 == flag_tag) return content != 0;
        if (tagged % 4 == text_tag) return std::string(take(content));
        double real = 0;
        std::memcpy(&real, take(sizeof real).data(), sizeof real);
        return real;
    }

    std::string_view rest_;
    const Bytes& section_;
};

}  // namespace

void PatternStoreBuilder::add(const Pattern& pattern) {
    Packer packer(bytes_);
    packer.text(pattern.name);
    packer.texts(pattern.classes);
    packer.texts(pattern.ids());
    packer.number(pattern.relations().size());
    for (const Relation& relation : pattern.relations()) {
        packer.number(relation.source);
        packer.number(2 * relation.target + (relation.directed ? 1 : 0));
    }
    packer.attributes(pattern.part_attributes());
    packer.attributes(pattern.relation_attributes());
    starts_.push_back(bytes_.size());
}

void PatternStoreBuilder::put_into(Sections& sections) && {
    sections.put("patterns", std::move(bytes_));
    sections.put("pattern starts", std::move(starts_));
}

PatternStore::PatternStore(const Sections& sections)
    : bytes_(sections.get<char>("patterns")), starts_(sections.get<std::uint64_t>("pattern starts")) {
    starts_.require(starts_.size() > 1, "it holds no patterns");
}

std::string_view PatternStore::packed(std::size_t index) const {
    const auto bounds = starts_.view(index, 2);
    return bytes_.read(bounds[0], bounds[1] - bounds[0]);
}

std::string_view PatternStore::name(std::size_t index) const {
    return Unpacker(packed(index), bytes_).text();
}

Pattern PatternStore::pattern(std::size_t index) const {
    Unpacker unpacker(packed(index), bytes_);
    const std::string_view name = unpacker.text();
    std::vector<std::string> classes;
    for (std::uint64_t left = unpacker.number(); left > 0; --left) classes.emplace_back(unpacker.text());
    PatternBuilder builder;
    for (std::uint64_t left = unpacker.number(); left > 0; --left)
        builder.add_part(std::string(unpacker.text()));
    for (std::uint64_t left = unpacker.number(); left > 0; --left) {
        const std::uint64_t source = unpacker.number(), target = unpacker.number();
        builder.add_relation(source, target / 2, target % 2 == 1);
    }
    unpacker.attributes([&](std::uint32_t owner, std::string_view key, Value value) {
        builder.set_part_attribute(owner, key, std::move(value));
    });
    unpacker.attributes([&](std::uint32_t owner, std::string_view key, Value value) {
        builder.set_relation_attribute(owner, key, std::move(value));
    });
    Pattern pattern = std::move(builder).build();
    pattern.name = name;
    pattern.classes = std::move(classes);
    return pattern;
}

}  // namespace claret
