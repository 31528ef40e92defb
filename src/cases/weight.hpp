#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace claret::cases {

/// A non-negative number that rounds exactly as a double does, but neither underflows nor overflows.
/// Its exponent moves in strides of 512 bits, so nearly every operation is one on plain doubles.
class Weight {
public:
    Weight() = default;
    explicit Weight(double value) : Weight(value, 0) {}

    bool is_zero() const { return mantissa_ == 0; }

    double nearest_double() const {
        if (strides_ == 0) return mantissa_;
        const int exponent = stride_bits * static_cast<int>(std::clamp(strides_, -4.0, 4.0));
        return std::min(std::ldexp(mantissa_, exponent), std::numeric_limits<double>::max());
    }

    Weight root(std::size_t degree) const {
        const auto n = static_cast<double>(degree);
        const double rest = std::fmod(strides_, n);
        return {std::pow(mantissa_, 1 / n) * std::exp2(stride_bits * rest / n), (strides_ - rest) / n};
    }

    friend Weight operator*(Weight a, Weight b) {
        return {a.mantissa_ * b.mantissa_, a.strides_ + b.strides_};
    }
    friend Weight operator/(Weight a, Weight b) {
        return {a.mantissa_ / b.mantissa_, a.strides_ - b.strides_};
    }

    friend Weight operator+(Weight a, Weight b) {
        if (a.strides_ == b.strides_) [[likely]]
            return {a.mantissa_ + b.mantissa_, a.strides_};
        if (a.strides_ < b.strides_) std::swap(a, b);
        if (a.is_zero()) return b;
        return a.strides_ - b.strides_ > 1 ? a : Weight(a.mantissa_ + b.mantissa_ / stride, a.strides_);
    }

    Weight& operator+=(Weight other) { return *this = *this + other; }
    Weight& operator*=(Weight other) { return *this = *this * other; }

private:
    static constexpr int stride_bits = 512;
    static constexpr double stride = 0x1p512;
    static constexpr double lowest = 0x1p-256;
    static constexpr double highest = 0x1p256;

    // Zeros come at random, so they must not cost a branch: subtracting 1 wraps their bits round to the top.
    static bool is_tiny(double value) {
        return std::bit_cast<std::uint64_t>(value) - 1 < std::bit_cast<std::uint64_t>(lowest) - 1;
    }

    Weight(double mantissa, double strides) : mantissa_(mantissa), strides_(strides) {
        for (; is_tiny(mantissa_); --strides_) [[unlikely]]
            mantissa_ *= stride;
        if (mantissa_ >= highest) [[unlikely]] {
            const bool twice = mantissa_ >= highest * stride;
            mantissa_ = mantissa_ / stride / (twice ? stride : 1);
            strides_ += twice ? 2 : 1;
        }
    }

    double mantissa_ = 0;  // 0, or in [lowest, highest)
    double strides_ = 0;   // whole; a double because boosting can raise a weight to a power at every step
};

}  // namespace claret::cases
