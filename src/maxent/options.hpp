#pragma once

#include "claret/maxent.hpp"

namespace claret::maxent {

std::string_view word_for(Method method);
std::string_view word_for(Sampling sampling);
std::string_view word_for(Values values);

/// The options that shape a run, and so cannot change when it is resumed, as they are typed.
std::vector<std::string> fixed_options(const Options& options);

inline Method method_of(const Options& options) {
    return options.method.value_or(options.sampling == Sampling::monte_carlo ? Method::iis : Method::lbfgs);
}

inline std::int64_t iteration_limit(const Options& options) {
    return options.kl_max_it.value_or(method_of(options) == Method::lbfgs ? 1000 : 100);
}

inline std::optional<double> least_fall(const Options& options) {
    return method_of(options) == Method::lbfgs ? options.kl_min : options.kl_min.value_or(0.001);
}

}  // namespace claret::maxent
