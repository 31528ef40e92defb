#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claret/error.hpp"
#include "claret/read.hpp"
#include "harness.hpp"

namespace claret::test {

using Catch::Contains;
using Texts = std::vector<std::string>;

/// A pattern's contents on one line, such as `0{x=1.5} "b"{kind='end'} | 0-"b"{} 0>0{}`, where > is directed.
std::string contents(const Pattern& pattern);

/// The patterns of a scratch file with this name and text.
std::vector<Pattern> read_text_as(std::string_view file_name, std::string_view text,
                                  const ReadOptions& options = {});

/// The contents of the one pattern in such a file.
std::string contents_of(std::string_view file_name, std::string_view text);

/// The message of the InputError with which such a file is refused.
std::string refusal(std::string_view file_name, std::string_view text);

/// "name:class,class" for each pattern.
Texts headings(const std::vector<Pattern>& patterns);

/// Options that collect the warnings.
ReadOptions warning_into(Texts& warnings);

std::string repeated(std::string_view text, std::size_t times);

}  // namespace claret::test
