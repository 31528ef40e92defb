#include "features/names.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace claret {

std::string escaped_name(std::string_view text, std::string_view also) {
    constexpr std::string_view reserved = ",;#\\";
    std::string name;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const bool would_be_trimmed = c == ' ' && (i == 0 || i + 1 == text.size());
        const bool is_plain =
            !would_be_trimmed && !(c == '!' && i == 0) && !reserved.contains(c) && !also.contains(c);
        name += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<int>(c));
    }
    return printable(name);
}

}  // namespace claret
