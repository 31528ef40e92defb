#pragma once

#include <memory>

#include "maxent/design.hpp"

namespace claret::maxent {

/// A feature's expectation over those points whose feature values add up to `sum`.
struct Share {
    double sum;
    double expectation;
};

/// What an update needs to know of a distribution. Its calls may come from several threads at once.
class Distribution {
public:
    virtual ~Distribution() = default;

    /// The feature's mean, less its base.
    virtual double expectation(std::size_t feature) const = 0;
    /// The feature's mean, base included, split by the sum of feature values.
    virtual std::vector<Share> shares(std::size_t feature) const = 0;
    /// How far the sum of feature values falls short of the largest, on average.
    virtual double shortfall() const = 0;
    /// True for a sample, where an expectation of 0 is chance. In a model it is underflow.
    virtual bool is_sample() const { return false; }
};

/// The exact distribution over a space.
class Model : public Distribution {
public:
    /// Takes these parameters and returns kl.
    virtual double move_to(std::span<const double> parameters) = 0;
    virtual std::vector<double> event_probabilities() const = 0;
    virtual double largest_sum() const = 0;
    /// The mean shortfall of the observations.
    virtual double observed_shortfall() const = 0;
};

/// The space of the events themselves.
std::unique_ptr<Model> corpus_model(const Design& design);

/// The space of all bit vectors.
std::unique_ptr<Model> bit_vector_model(const Design& design);

}  // namespace claret::maxent
