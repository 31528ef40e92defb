#pragma once

#include <cstdint>

namespace claret::find {

/// The work that a search may still do. It is counted and never timed, so that answers repeat, in units of
/// very roughly a nanosecond. Whatever a search repeats has to spend some.
class Effort {
public:
    explicit Effort(std::int64_t units) : left_(units) {}

    void spend(std::size_t units) { left_ -= static_cast<std::int64_t>(units); }
    std::int64_t left() const { return left_; }
    bool is_spent() const { return left_ < 0; }

private:
    std::int64_t left_;
};

}  // namespace claret::find
