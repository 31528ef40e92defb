#include "support/to_utf8.hpp"

#include <array>
#include <cerrno>
#include <cstdint>

namespace claret {

ToUtf8::~ToUtf8() {
    if (is_available()) iconv_close(converter_);
}

bool ToUtf8::is_available() const {
    return reinterpret_cast<std::intptr_t>(converter_) != -1;
}

bool ToUtf8::convert(std::string& bytes, std::string& text) {
    std::array<char, 1U << 16U> piece;
    char* in = bytes.data();
    std::size_t in_left = bytes.size();
    int problem = E2BIG;
    while (problem == E2BIG) {
        char* out = piece.data();
        std::size_t out_left = piece.size();
        problem = iconv(converter_, &in, &in_left, &out, &out_left) == std::size_t(-1) ? errno : 0;
        text.append(piece.data(), out);
    }
    bytes.erase(0, bytes.size() - in_left);
    return problem != EILSEQ;
}

}  // namespace claret
