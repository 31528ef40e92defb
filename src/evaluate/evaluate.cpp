#include "claret/evaluate.hpp"

#include <fmt/format.h>

#include <cmath>

#include "claret/error.hpp"
#include "support/random.hpp"

namespace claret {
namespace {

void require_class(const Pattern& pattern) {
    if (pattern.classes.empty())
        throw InputError(fmt::format("{}: it has no class to check the answer against", pattern.place()));
}

bool has_class(const Pattern& pattern, const std::string& name) {
    return std::ranges::contains(pattern.classes, name);
}

class Scorer {
public:
    void add(const Model& model, std::span<const Pattern> patterns, const Progress& progress) {
        std::ranges::for_each(patterns, require_class);
        constexpr std::size_t batch_size = 4096;
        for (std::size_t first = 0; first < patterns.size(); first += batch_size) {
            const auto batch = patterns.subspan(first, std::min(batch_size, patterns.size() - first));
            const std::vector<Answer> answers = model.classify(batch, {.progress = progress});
            for (std::size_t i = 0; i < batch.size(); ++i) add(model, batch[i], answers[i]);
        }
    }

    Evaluation finish() && {
        if (totals_.patterns == 0) throw InputError("there are no patterns to evaluate");
        for (const double excess : excess_confidence_) totals_.calibration_error += std::abs(excess);
        for (double* sum :
             {&totals_.accuracy, &totals_.log_loss, &totals_.calibration_error, &totals_.match_agreement}) {
            *sum /= static_cast<double>(totals_.patterns);
        }
        return std::move(totals_);
    }

private:
    static constexpr std::size_t most_mistakes = 20;

    static double loss_of(const Model& model, const Pattern& pattern, const Answer& answer) {
        double loss = 0;
        for (const std::string& name : pattern.classes) {
            const std::size_t index =
                std::ranges::lower_bound(model.classes(), name) - model.classes().begin();
            const bool learned = index < model.classes().size() && model.classes()[index] == name;
            loss -= std::log(std::max(learned ? answer.probabilities[index] : 0, 1e-6));
        }
        return loss / static_cast<double>(pattern.classes.size());
    }

    void add(const Model& model, const Pattern& pattern, const Answer& answer) {
        const std::size_t best = answer.best_class.value_or(0);
        const std::string& predicted = model.classes()[best];
        const int right = has_class(pattern, predicted) ? 1 : 0;
        const double confidence = answer.probabilities[best], loss = loss_of(model, pattern, answer);
        ++totals_.patterns;
        const auto is_learned = [&](const std::string& name) {
            return std::ranges::binary_search(model.classes(), name);
        };
        totals_.of_unlearned_classes += std::ranges::any_of(pattern.classes, is_learned) ? 0 : 1;
        totals_.accuracy += right;
        totals_.log_loss += loss;
        totals_.match_agreement += has_class(*answer.matches.front().pattern, predicted) ? 1 : 0;
        excess_confidence_[std::min(static_cast<int>(confidence * 10), 9)] += confidence - right;
        ++totals_.confusion[{right == 1 ? predicted : pattern.classes.front(), predicted}];

        for (const std::string& name : pattern.classes) ++totals_.classes[name].patterns;
        for (std::size_t index = 0; index < model.classes().size(); ++index) {
            if (index != best && answer.probabilities[index] <= 0.5) continue;
            ClassFigures& figures = totals_.classes[model.classes()[index]];
            ++figures.predicted;
            figures.right += has_class(pattern, model.classes()[index]) ? 1 : 0;
        }

        std::vector<Mistake>& worst = totals_.worst_mistakes;
        const auto place = std::ranges::upper_bound(worst, loss, std::greater(), &Mistake::loss);
        if (right == 1 || place - worst.begin() >= std::ptrdiff_t{most_mistakes}) return;
        worst.insert(place, {pattern, answer, model.classes(), loss});
        if (worst.size() > most_mistakes) worst.pop_back();
    }

    Evaluation totals_;  // sums, until finish() makes them means
    std::array<double, 10> excess_confidence_{};
};

}  // namespace

Evaluation evaluate(const Model& model, const PatternSource& source, const Progress& progress) {
    Scorer scorer;
    source([&](std::span<Pattern> batch) { scorer.add(model, batch, progress); });
    return std::move(scorer).finish();
}

Evaluation cross_validate(std::span<const Pattern> patterns, std::size_t folds, const LearnOptions& options) {
    if (folds < 2) throw UsageError("cross-validation needs at least 2 folds");
    if (folds > patterns.size())
        throw InputError(fmt::format("{} patterns are too few for {} folds", patterns.size(), folds));
    std::ranges::for_each(patterns, require_class);
    std::vector<std::uint32_t> order = Random(options.seed, 0).permutation(patterns.size());
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t index) -> const auto& { return patterns[index].classes; });

    Scorer scorer;
    for (std::size_t fold = 0; fold < folds; ++fold) {
        std::vector<Pattern> learned, held_out;
        for (std::size_t place = 0; place < order.size(); ++place) {
            (place % folds == fold ? held_out : learned).push_back(patterns[order[place]]);
        }
        LearnOptions for_fold = options;
        if (options.progress) {
            for_fold.progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
                options.progress(fmt::format("fold {} of {}: {}", fold + 1, folds, stage), done, total);
            };
        }
        scorer.add(learn(learned, for_fold), held_out, for_fold.progress);
    }
    return std::move(scorer).finish();
}

}  // namespace claret
