#include "maxent/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "claret/error.hpp"

namespace claret::maxent {
namespace {

constexpr std::array<std::string_view, 3> method_words{"lbfgs", "gis", "iis"};
constexpr std::array<std::string_view, 3> sampling_words{"corpus", "enum", "mc"};
constexpr std::array<std::string_view, 2> values_words{"binary", "integer"};

template <class Choice>
Choice choice_named(std::string_view word, const auto& words) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
        throw UsageError(fmt::format("'{}' is not one of {}", word, fmt::join(words, ", ")));
    }
    return static_cast<Choice>(found - words.begin());
}

void require_at_least(double least, double value, std::string_view option) {
    if (!std::isfinite(value) || value < least) {
        throw UsageError(fmt::format("{} must be a number of at least {}", option, least));
    }
}

}  // namespace

Method method_named(std::string_view word) {
    return choice_named<Method>(word, method_words);
}

Sampling sampling_named(std::string_view word) {
    return choice_named<Sampling>(word, sampling_words);
}

Values values_named(std::string_view word) {
    return choice_named<Values>(word, values_words);
}

std::string_view word_for(Method method) {
    return method_words.at(static_cast<std::size_t>(method));
}

std::string_view word_for(Sampling sampling) {
    return sampling_words.at(static_cast<std::size_t>(sampling));
}

std::string_view word_for(Values values) {
    return values_words.at(static_cast<std::size_t>(values));
}

std::vector<std::string> fixed_options(const Options& options) {
    return {fmt::format("--sampling {}", word_for(options.sampling)),
            fmt::format("--method {}", word_for(method_of(options))),
            fmt::format("--values {}", word_for(options.values)),
            fmt::format("--add {}", options.add),
            fmt::format("--sample-size {}", options.sample_size),
            fmt::format("--seed {}", options.seed)};
}

void check(const Options& options, bool with_candidates) {
    require_at_least(0, options.add, "--add");
    require_at_least(0, options.kl_min.value_or(0), "--kl-min");
    require_at_least(0, iteration_limit(options), "--kl-max-it");
    require_at_least(0, options.newton_min, "--newton-min");
    require_at_least(0, options.newton_max_it, "--newton-max-it");
    require_at_least(0, options.gradient_min, "--gradient-min");
    require_at_least(1, options.sample_size, "--sample-size");
    if (options.values == Values::integer && options.sampling != Sampling::corpus) {
        throw UsageError("--values integer needs --sampling corpus: the other spaces hold bit vectors");
    }
    if (options.values == Values::integer && with_candidates) {
        throw UsageError("--values integer cannot go with --candidates: induction is for binary features");
    }
    if (method_of(options) == Method::lbfgs && options.sampling == Sampling::monte_carlo) {
        throw UsageError("--method lbfgs needs exact values; with --sampling mc choose gis or iis");
    }
}

}  // namespace claret::maxent
