#include "support/minimise.hpp"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <new>
#include <utility>

namespace claret {
namespace {

// liblbfgs cannot be handed stored pairs, so it is led along the trail to form them again: each line
// search is given a trial that it must accept, and the point and gradient are then set to the recorded ones.
class Search {
public:
    Search(const Objective& objective, const MinimiseOptions& options, std::span<double> point)
        : objective_(objective),
          options_(options),
          point_(point),
          recorded_(options.trail != nullptr ? options.trail->size() : 0) {
        if (recorded_ > 0) std::ranges::copy(options.trail->front().point, point_.begin());
    }

    double evaluate(std::span<double> padded_gradient) {
        const bool first = gradient_.data() == nullptr;
        gradient_ = padded_gradient.first(point_.size());
        std::ranges::fill(padded_gradient.subspan(point_.size()), 0.0);
        if (retraced_ < recorded_) return retrace(first);
        const double value = objective_(point_, gradient_);
        if (first) {
            minimum.value = value;
            extend_trail();
        }
        return std::isnan(value) ? HUGE_VAL : value;  // the line search would accept NaN
    }

    bool accept(double value) {
        if (retraced_ < recorded_) {
            move_to_recorded();
            return true;
        }
        minimum = {value, minimum.iterations + 1};
        extend_trail();
        return (!options_.keep_going || options_.keep_going(minimum.iterations, value, point_)) &&
               minimum.iterations < options_.max_iterations;
    }

    Minimum minimum{};
    std::exception_ptr failure{};  // exceptions must not cross liblbfgs, which is C

private:
    double retrace(bool first) {
        constexpr double ample_fall = 1e100;
        const std::size_t left = recorded_ - retraced_ - 1;
        if (left == 0) {
            std::vector<double> unused(point_.size());
            minimum.value = objective_(options_.trail->back().point, unused);
        }
        if (first) {
            move_to_recorded();
        } else {
            for (double& slope : gradient_) slope /= 2;  // flat enough for Wolfe's curvature condition
        }
        return left == 0 ? minimum.value : ample_fall * static_cast<double>(left);
    }

    void move_to_recorded() {
        const Iterate& iterate = (*options_.trail)[retraced_++];
        std::ranges::copy(iterate.point, point_.begin());
        std::ranges::copy(iterate.gradient, gradient_.begin());
    }

    void extend_trail() const {
        Trail* trail = options_.trail;
        if (trail == nullptr) return;
        trail->push_back({{point_.begin(), point_.end()}, {gradient_.begin(), gradient_.end()}});
        if (std::cmp_greater(trail->size(), options_.history + 1)) trail->pop_front();
    }

    const Objective& objective_;
    const MinimiseOptions& options_;
    std::span<double> point_;  // liblbfgs works in these two arrays
    std::span<double> gradient_;
    std::size_t recorded_;
    std::size_t retraced_ = 0;
};

double evaluate_for_lbfgs(void* context, const double* /*point*/, double* gradient, int padded_size,
                          double /*step*/) {
    auto& search = *static_cast<Search*>(context);
    try {
        if (!search.failure) return search.evaluate({gradient, gradient + padded_size});
    } catch (...) {
        search.failure = std::current_exception();
    }
    std::fill_n(gradient, padded_size, 0.0);
    return 0;
}

int record_iteration(void* context, const double* /*point*/, const double* /*gradient*/, double value,
                     double /*point_norm*/, double /*gradient_norm*/, double /*step*/, int /*size*/,
                     int /*iteration*/, int /*evaluations*/) {
    auto& search = *static_cast<Search*>(context);
    try {
        if (!search.failure && search.accept(value)) return 0;
    } catch (...) {
        search.failure = std::current_exception();
    }
    return 1;
}

}  // namespace

Minimum minimise(const Objective& objective, std::span<double> point, const MinimiseOptions& options) {
    if (options.max_iterations <= 0) {
        std::vector<double> gradient(point.size());
        return {objective(point, gradient), 0};
    }
    // A vectorised build of liblbfgs needs its own alignment and a multiple of 16 values.
    const int padded_size = static_cast<int>(point.size() / 16 + 1) * 16;
    const std::unique_ptr<double, decltype(&lbfgs_free)> padded(lbfgs_malloc(padded_size), lbfgs_free);
    if (!padded) throw std::bad_alloc();
    std::fill(std::copy(point.begin(), point.end(), padded.get()), padded.get() + padded_size, 0.0);

    lbfgs_parameter_t parameters;
    lbfgs_parameter_init(&parameters);
    parameters.m = options.history;
    // The default line search gives up where a long, nearly straight slope ends in a steep wall.
    parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
    parameters.epsilon = options.gradient_tolerance;

    Search search(objective, options, {padded.get(), point.size()});
    const int status =
        lbfgs(padded_size, padded.get(), nullptr, evaluate_for_lbfgs, record_iteration, &search, &parameters);
    if (search.failure) std::rethrow_exception(search.failure);
    if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
    std::copy_n(padded.get(), point.size(), point.begin());
    return search.minimum;
}

}  // namespace claret
