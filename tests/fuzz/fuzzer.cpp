// libFuzzer's way into the readers. tools/fuzz runs it.
#include <tbb/global_control.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    // libFuzzer's own time limit is on the clock. This lets `ulimit -St` end a run in good order.
    [[maybe_unused]] static const auto before = std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
    const char *reader = std::getenv("FUZZ_READER"), *folder = std::getenv("FUZZ_FOLDER");
    if (reader == nullptr || folder == nullptr) std::abort();
    claret::test::try_reader(reader, {reinterpret_cast<const char*>(data), size}, folder);
    return 0;
}
