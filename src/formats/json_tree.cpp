#include "formats/json_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "claret/error.hpp"
#include "formats/limits.hpp"
#include "formats/values.hpp"
#include "support/text.hpp"

namespace claret {

const JsonValue* JsonValue::find(std::string_view key) const {
    const JsonValue* found = nullptr;
    for (const JsonValue& member : *this) {
        if (member.key() == key) found = &member;
    }
    return found;
}

std::string JsonValue::json(bool canonical) const {
    if (is(Kind::string)) return json_string(text());
    if (is(Kind::integer)) return size_ > 0 ? std::string(text()) : number_text(number_);
    if (is(Kind::real)) return canonical ? number_text(number_) : nlohmann::json(number_).dump();
    if (is(Kind::boolean)) return number_ != 0 ? "true" : "false";
    if (is(Kind::null)) return "null";
    std::string inside;
    for (const JsonValue& inner : *this) {
        if (!inside.empty()) inside += ',';
        if (is(Kind::object)) inside += json_string(inner.key()) + ':';
        inside += inner.json(canonical);
    }
    return is(Kind::object) ? '{' + inside + '}' : '[' + inside + ']';
}

/// The SAX interface of nlohmann::json.
class JsonTree::Events {
public:
    using Kind = JsonValue::Kind;

    Events(JsonTree& tree, const JsonRecord& record, std::string_view file_name)
        : values_(tree.values_), next_text_(tree.text_.data()), record_(record), file_name_(file_name) {}

    bool null() { return add(Kind::null); }
    bool boolean(bool value) { return add(Kind::boolean, value ? 1 : 0); }
    bool number_integer(std::int64_t value) { return add_integer(value); }
    bool number_unsigned(std::uint64_t value) { return add_integer(value); }
    bool number_float(double value, const std::string& text) {
        const bool long_integer =
            std::abs(value) >= 0x1p63 && text.find_first_not_of("-0123456789") == text.npos;
        return long_integer ? add(Kind::integer, value, text) : add(Kind::real, value);
    }
    bool string(const std::string& text) { return add(Kind::string, 0, text); }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) { return open(Kind::array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool key(const std::string& name) {
        key_size_ = name.copy(next_text_, name.size());
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) {
        const std::string_view text = record_.text;
        const std::string_view before = text.substr(0, position - 1);
        const std::size_t line = record_.line + std::count(before.begin(), before.end(), '\n');
        std::string_view cause = error.what();
        const bool syntax = dynamic_cast<const nlohmann::json::parse_error*>(&error) != nullptr;
        cause.remove_prefix(cause.find(syntax ? ": " : "] ") + 2);
        if (utf8_prefix_length(text) < text.size()) cause = "the text is not UTF-8; save the file as UTF-8";
        const std::string start =
            line > record_.line ? fmt::format(" in the pattern from line {}", record_.line) : "";
        throw InputError(
            fmt::format("{}: line {}: malformed JSON{}: {:.200}", file_name_, line, start, cause));
    }

private:
    bool add(Kind kind, double number = 0, std::string_view text = {}) {
        if (values_.size() == max_json_values) refuse_size();
        JsonValue& value = values_.emplace_back();
        value.key_ = next_text_;
        value.key_size_ = key_size_;
        value.kind_ = kind;
        value.size_ = text.size();
        value.number_ = number;
        next_text_ = std::copy(text.begin(), text.end(), next_text_ + std::exchange(key_size_, 0));
        return true;
    }

    template <class Integer>
    bool add_integer(Integer value) {
        const auto number = static_cast<double>(value);
        return std::abs(number) < 0x1p53 ? add(Kind::integer, number)
                                         : add(Kind::integer, number, fmt::to_string(value));
    }

    bool open(Kind kind) {
        open_.at(depth_++) = values_.size();
        return add(kind);
    }

    bool close() {
        const std::size_t start = open_[--depth_];
        values_[start].size_ = values_.size() - start - 1;
        return true;
    }

    [[noreturn]] void refuse_size() const {
        throw InputError(
            fmt::format("{}: line {}: a pattern has more than {} JSON values, which is the limit", file_name_,
                        record_.line, max_json_values));
    }

    std::vector<JsonValue>& values_;
    char* next_text_;
    std::size_t key_size_ = 0;
    std::array<std::uint32_t, max_nesting> open_{};  // JsonRecords has refused deeper nesting
    std::size_t depth_ = 0;
    const JsonRecord& record_;
    std::string_view file_name_;
};

// Keys and strings never grow when they are unescaped, so text_ need never move.
JsonTree::JsonTree(const JsonRecord& record, std::string_view file_name) : text_(record.text.size(), '\0') {
    values_.reserve(std::min(record.text.size() / 2 + 1, max_json_values));
    Events events(*this, record, file_name);
    nlohmann::json::sax_parse(record.text.data(), record.text.data() + record.text.size(), &events);
}

}  // namespace claret
