#pragma once

#include <boost/iterator/iterator_facade.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_records.hpp"

namespace claret {

/// One value in a JsonTree. Looping over it gives the entries of an array or the members of an object.
class JsonValue {
public:
    enum class Kind : std::uint8_t { null, boolean, integer, real, string, array, object };

    class Iterator : public boost::iterator_facade<Iterator, const JsonValue, std::forward_iterator_tag> {
    public:
        explicit Iterator(const JsonValue* at = nullptr) : at_(at) {}
        const JsonValue& dereference() const { return *at_; }
        bool equal(const Iterator& other) const { return at_ == other.at_; }
        void increment() { at_ = at_->after(); }

    private:
        const JsonValue* at_;
    };

    bool is(Kind kind) const { return kind_ == kind; }
    bool is_number() const { return is(Kind::integer) || is(Kind::real); }
    bool is_number_or_null() const { return is_number() || is(Kind::null); }
    bool is_structured() const { return is(Kind::array) || is(Kind::object); }

    /// Its name in the object that holds it.
    std::string_view key() const { return {key_, key_size_}; }
    /// Of a number, or 0 or 1 for a boolean.
    double number() const { return number_; }
    /// Of a string, or the digits of an integer that a double cannot hold.
    std::string_view text() const { return {key_ + key_size_, size_}; }

    Iterator begin() const { return Iterator(this + 1); }
    Iterator end() const { return Iterator(after()); }
    bool empty() const { return begin() == end(); }
    std::size_t count() const { return std::distance(begin(), end()); }
    /// The last member of that name, or nullptr.
    const JsonValue* find(std::string_view key) const;

    /// Compact JSON text. In the canonical form 1.0 is 1.
    std::string json(bool canonical) const;

private:
    friend class JsonTree;

    const JsonValue* after() const { return this + 1 + (is_structured() ? size_ : 0); }

    const char* key_;  // followed by the text
    std::uint32_t key_size_ : 28;
    Kind kind_ : 4;
    std::uint32_t size_;  // bytes of text, or values inside
    double number_;
};

/// A parsed record, as one array of values in the order of the text. nlohmann::json does the parsing; its own
/// tree would take an allocation for every member.
class JsonTree {
public:
    /// Throws InputError, with the file and line, if the record is malformed.
    JsonTree(const JsonRecord& record, std::string_view file_name);
    JsonTree(const JsonTree&) = delete;
    JsonTree& operator=(const JsonTree&) = delete;

    const JsonValue& root() const { return values_.front(); }

private:
    class Events;

    std::vector<JsonValue> values_;
    std::string text_;
};

}  // namespace claret
