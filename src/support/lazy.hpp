#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace claret {

/// A value that is built on first use, by one thread. If building throws, the next use tries again.
template <class T>
class Lazy {
public:
    template <class... Arguments>
    const T& get(const Arguments&... arguments) const {
        if (!ready_.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(building_);
            if (!value_) value_.emplace(arguments...);
            ready_.store(true, std::memory_order_release);
        }
        return *value_;
    }

private:
    mutable std::atomic<bool> ready_ = false;
    mutable std::mutex building_;
    mutable std::optional<T> value_;
};

}  // namespace claret
