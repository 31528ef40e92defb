#pragma once

#include <span>
#include <string>
#include <vector>

#include "claret/evaluate.hpp"
#include "claret/find.hpp"
#include "claret/model.hpp"

namespace claret {

/// A larger pattern is not drawn, and its picture says so.
inline constexpr std::size_t max_drawn_parts = 2'000, max_drawn_relations = 8'000;
/// The same for a pattern without positions, which needs a layout.
inline constexpr std::size_t max_laid_out_parts = 500;
inline constexpr std::size_t max_drawn_matches = 15;
/// A page takes no further pattern once it is this large.
inline constexpr std::size_t full_page_bytes = 10'000'000;

/// Which way y grows in a picture. `automatic` is down for pen input, as on a screen, and otherwise up.
enum class YAxis { automatic, up, down };

/// A self-contained SVG of the unknown pattern beside its match, with mapped parts coloured alike.
std::string match_svg(const Pattern& unknown, const Match& match, YAxis y_axis = YAxis::automatic);

/// The same beside several matches. The unknown pattern's own marks refer to the first.
std::string matches_svg(const Pattern& unknown, std::span<const Match> matches,
                        YAxis y_axis = YAxis::automatic);

/// A self-contained SVG of a scene, with its occurrences coloured and named. One that lies mostly on earlier
/// ones is left out.
std::string occurrences_svg(const Pattern& scene, std::span<const Occurrence> occurrences,
                            YAxis y_axis = YAxis::automatic);

/// One partition's say between the answer and its rival.
struct Reason {
    std::uint32_t partition = 0;
    std::string words{};
    /// What it adds to the natural logarithm of the odds of the answer against the rival.
    double weight = 0;
    /// The chains that it holds of the unknown pattern and, if they are set, of `best` and `rival` below.
    std::uint32_t chains = 0, best_chains = 0, rival_chains = 0;
};

/// All the partitions that speak for one side.
struct Reasons {
    std::size_t partitions = 0;
    double weight = 0;
    /// A few, the strongest first. Those that only repeat a stronger one are passed over.
    std::vector<Reason> strongest{};
};

/// An answer, and why it won over the next best one.
struct Explanation {
    Answer answer;
    /// Empty if the model has no other class.
    std::optional<std::size_t> rival_class;
    /// Under the sum rule, the best learned patterns with and without the class; without classes, the best
    /// two. Both are null under the weighted rule, which compares classes and not patterns.
    std::shared_ptr<const Pattern> best, rival;
    Reasons in_favour, against;
};

struct ExplainOptions {
    /// How many matches to give for each pattern. A page draws at most max_drawn_matches.
    std::size_t top = 3;
    /// How many patterns a page shows. The rest are only counted.
    std::size_t limit = 200;
    YAxis y_axis = YAxis::automatic;
    Progress progress{};
};

/// Classifies the patterns, or matches them if the model has no classes, and gives the reasons.
std::vector<Explanation> explain(const Model& model, std::span<const Pattern> unknown,
                                 const ExplainOptions& options = {});

/// A self-contained HTML page without scripts, which shows the first `shown` of the patterns.
struct Page {
    std::string html;
    std::size_t patterns = 0, shown = 0;
};

/// For each pattern its matches, class probabilities and reasons.
Page explanation_page(const Model& model, const PatternSource& source, const ExplainOptions& options = {});

/// The picture that such a page has for one pattern.
std::string explanation_svg(const Model& model, const Pattern& unknown, const ExplainOptions& options = {});

/// For each scene the learned patterns that occur in it.
Page occurrences_page(const Finder& finder, const PatternSource& scenes, const FindOptions& finding = {},
                      const ExplainOptions& options = {});

/// A page with the figures, the confusion matrix and the worst mistakes.
std::string evaluation_html(const Evaluation& evaluation, YAxis y_axis = YAxis::automatic);

}  // namespace claret
