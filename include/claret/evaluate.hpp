#pragma once

#include <map>
#include <string>
#include <vector>

#include "claret/model.hpp"

namespace claret {

struct ClassFigures {
    std::size_t patterns = 0;   ///< That have the class.
    std::size_t predicted = 0;  ///< That were given it.
    std::size_t right = 0;      ///< Both.

    double precision() const {
        return predicted == 0 ? 0 : static_cast<double>(right) / static_cast<double>(predicted);
    }
    double recall() const {
        return patterns == 0 ? 0 : static_cast<double>(right) / static_cast<double>(patterns);
    }
};

/// A pattern that was given a class it does not have.
struct Mistake {
    Pattern pattern;
    Answer answer;
    std::vector<std::string> model_classes;  ///< What the answer's class indices refer to.
    double loss = 0;
};

/// How well patterns of known class were classified. A pattern with several classes is right if it has the
/// best one.
struct Evaluation {
    std::size_t patterns = 0;
    /// Those with no class that the model learned, which it cannot get right.
    std::size_t of_unlearned_classes = 0;
    double accuracy = 0;
    /// The mean of -ln(probability of the true class), with probabilities raised to at least 1e-6.
    double log_loss = 0;
    /// How far the best class's probability is from how often it is right, averaged over ten bins.
    double calibration_error = 0;
    /// How often the best match has the predicted class.
    double match_agreement = 0;
    std::map<std::string, ClassFigures> classes;
    /// The number of patterns for each true and predicted class, without zeros.
    std::map<std::pair<std::string, std::string>, std::size_t> confusion;
    /// Up to 20, the most confident first.
    std::vector<Mistake> worst_mistakes;
};

/// Throws InputError if a pattern has no class.
Evaluation evaluate(const Model& model, const PatternSource& source, const Progress& progress = {});

/// Learns `folds` times, each time holding out another share of every class to classify.
Evaluation cross_validate(std::span<const Pattern> patterns, std::size_t folds,
                          const LearnOptions& options = {});

}  // namespace claret
