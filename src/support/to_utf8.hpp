#pragma once

#include <iconv.h>

#include <string>

namespace claret {

/// Converts text in some encoding, piece by piece.
class ToUtf8 {
public:
    explicit ToUtf8(const char* encoding) : converter_(iconv_open("UTF-8", encoding)) {}
    ~ToUtf8();
    ToUtf8(const ToUtf8&) = delete;
    ToUtf8& operator=(const ToUtf8&) = delete;

    /// Whether this system knows the encoding. If not, nothing else may be called.
    bool is_available() const;

    /// Moves the whole characters of `bytes` to the end of `text`. False at bytes that are no character.
    bool convert(std::string& bytes, std::string& text);

private:
    iconv_t converter_;
};

}  // namespace claret
