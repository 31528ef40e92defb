#pragma once

#include <stdexcept>

namespace claret {

/// A file or value that cannot be used. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Options that contradict each other or lie out of range.
class UsageError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

}  // namespace claret
