#include <chrono>

#include "call.hpp"
#include "claret/error.hpp"

namespace claret::python {
namespace {

/// A message may quote bytes of a file that are not UTF-8.
nb::object message_text(std::string_view message) {
    return nb::steal(PyUnicode_DecodeUTF8(message.data(), message.size(), "backslashreplace"));
}

nb::object error_type(const char* name) {
    return nb::module_::import_("claret._errors").attr(name);
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        PyErr_SetObject(error_type("InputError").ptr(), message_text(error.what()).ptr());
    } catch (const UsageError& error) {
        PyErr_SetObject(error_type("UsageError").ptr(), message_text(error.what()).ptr());
    }
}

}  // namespace

Progress interruptible() {
    using Clock = std::chrono::steady_clock;
    // Taking the GIL can mean a wait of 5 ms, so it is not done at every report.
    static constexpr std::chrono::milliseconds interval(50);
    static thread_local Clock::time_point last_check;
    return [](std::string_view, std::size_t, std::size_t) {
        if (Clock::now() - last_check < interval) return;
        const nb::gil_scoped_acquire held;
        last_check = Clock::now();
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    };
}

void warn(std::string_view message) {
    const nb::gil_scoped_acquire held;
    nb::module_::import_("warnings").attr("warn")(message_text(message), error_type("ClaretWarning"), 2);
}

}  // namespace claret::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own signature
    using namespace claret::python;
    nb::set_leak_warnings(false);  // worker threads of other packages may hold a model until the very end
    nb::register_exception_translator(translate_error);
    module.attr("__version__") = CLARET_VERSION;
    bind_patterns(module);
    bind_model(module);
    bind_updates(module);
    bind_find(module);
    bind_pictures(module);
    bind_evaluation(module);
    bind_cases(module);
    bind_maxent(module);
    bind_net(module);
}
