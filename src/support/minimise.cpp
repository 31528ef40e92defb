#include "support/minimise.hpp"

#include <lbfgs.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <new>

namespace claret {
namespace {

// Exceptions must not cross liblbfgs, which is C: they wait here until it returns.
struct Search {
    const Objective& objective;
    const MinimiseOptions& options;
    std::size_t size;
    Minimum minimum{};
    bool evaluated = false;
    std::exception_ptr failure{};
};

double evaluate_for_lbfgs(void* context, const double* point, double* gradient, int padded_size,
                          double /*step*/) {
    auto& search = *static_cast<Search*>(context);
    std::fill(gradient + search.size, gradient + padded_size, 0.0);
    try {
        if (!search.failure) {
            const double value = search.objective({point, search.size}, {gradient, search.size});
            if (!search.evaluated) search.minimum.value = value;
            search.evaluated = true;
            return value;
        }
    } catch (...) {
        search.failure = std::current_exception();
    }
    std::fill_n(gradient, search.size, 0.0);
    return 0;
}

int record_iteration(void* context, const double* point, const double* /*gradient*/, double value,
                     double /*point_norm*/, double /*gradient_norm*/, double /*step*/, int /*size*/,
                     int iteration, int /*evaluations*/) {
    auto& search = *static_cast<Search*>(context);
    search.minimum = {value, iteration};
    try {
        const auto& keep_going = search.options.keep_going;
        return search.failure || (keep_going && !keep_going(iteration, value, {point, search.size})) ? 1 : 0;
    } catch (...) {
        search.failure = std::current_exception();
        return 1;
    }
}

}  // namespace

Minimum minimise(const Objective& objective, std::span<double> point, const MinimiseOptions& options) {
    // A vectorised build of liblbfgs needs its own alignment and a multiple of 16 values.
    const int padded_size = static_cast<int>(point.size() / 16 + 1) * 16;
    const std::unique_ptr<double, decltype(&lbfgs_free)> padded(lbfgs_malloc(padded_size), lbfgs_free);
    if (!padded) throw std::bad_alloc();
    std::fill(std::copy(point.begin(), point.end(), padded.get()), padded.get() + padded_size, 0.0);

    lbfgs_parameter_t parameters;
    lbfgs_parameter_init(&parameters);
    parameters.m = options.history;
    parameters.epsilon = options.gradient_tolerance;
    parameters.max_iterations = options.max_iterations;

    Search search{objective, options, point.size()};
    const int status =
        lbfgs(padded_size, padded.get(), nullptr, evaluate_for_lbfgs, record_iteration, &search, &parameters);
    if (search.failure) std::rethrow_exception(search.failure);
    if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
    std::copy_n(padded.get(), point.size(), point.begin());
    return search.minimum;
}

}  // namespace claret
