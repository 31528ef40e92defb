#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "claret/read.hpp"

// How ids, values, names and classes are read, whatever the format.
namespace claret {

/// A decimal or hexadecimal number. NaN, infinity and numbers beyond a double's range come back not finite.
std::optional<double> parse_real(std::string_view text);

/// For text where a number belongs: "1,5" might be 1.5, or 15, or two numbers.
void refuse_decimal_comma(std::string_view attribute, std::string_view text);

bool is_quoted_number(std::string_view text);

/// A position is never a set of codes, so there digits in quotes are a number.
Value unquoted_if_coordinate(std::string_view name, Value value);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, word);
}

/// Of ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// "true", "false", "1" or "0", in any case.
std::optional<bool> parse_boolean(std::string_view text);

/// The text in which 1.0 is 1, as it is to Python and to tools that keep every number as a float.
std::string number_text(double number);

/// The attribute that an entry of a list becomes: "a[2]", or "z" if the list is a position.
std::string entry_name(std::string_view list, std::size_t index, bool is_position = false);

/// Whether a part's list of numbers stands for x, y and z.
inline bool is_position_list(std::string_view name, std::size_t size) {
    return name == "pos" && (size == 2 || size == 3);
}

void check_attribute_name(std::string_view name);
void check_nesting(int depth);

/// Adds a class without its padding, unless it is empty or already there. The classes stay sorted.
void add_class(std::vector<std::string>& classes, std::string_view label);

/// False once the user has named another attribute, when folders and label files give no classes.
inline bool uses_default_class(const ReadOptions& options) {
    return options.class_attribute == "class";
}

/// Finds parts by their ids, which are JSON text.
class PartIndex {
public:
    void reserve(std::size_t count) { index_.reserve(count); }
    std::size_t size() const { return index_.size(); }
    bool contains(const std::string& id) const { return index_.contains(id); }

    /// Gives the id to the next part. Throws InputError if another part has it.
    void add(std::string id);
    /// The part at one end of a relation, which is numbered from 1 for the message if there is none.
    std::uint32_t end_of(std::size_t relation, std::string_view side, const std::string& id) const;

private:
    std::pmr::monotonic_buffer_resource memory_;
    std::pmr::unordered_map<std::string, std::uint32_t> index_{&memory_};
};

}  // namespace claret
