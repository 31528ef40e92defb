#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "claret/invariance.hpp"
#include "claret/pattern.hpp"
#include "claret/progress.hpp"
#include "claret/read.hpp"
#include "claret/results.hpp"

namespace claret {

/// How counts become class probabilities.
enum class Rule {
    automatic,  ///< Whichever of the two does better on held-out patterns.
    sum,        ///< CLARET-2: the sum of p(U, L) over a class's patterns.
    weighted,   ///< A fitted weight for each partition, count and class.
};

struct LearnOptions {
    Rule rule = Rule::automatic;
    /// Fixes P0 and uses the published cost, which is not relative to the size of the patterns.
    std::optional<double> p0{};
    Invariance invariant{};
    /// Attributes to leave out. "pos" stands for x, y and z.
    std::vector<std::string> ignore{};
    std::uint64_t seed = 0;
    /// False makes a model for matching only, whatever classes the patterns have.
    bool use_classes = true;
    Progress progress{};
};

struct QueryOptions {
    /// How many matches to return, or all learned patterns if there are fewer.
    std::size_t top = 1;
    /// Gives no class to a pattern whose fit is below min_fit.
    bool reject = false;
    double min_fit = 0.05;
    /// Matches every learned pattern instead of pruning. Slow, and meant for checking.
    bool exhaustive = false;
    /// Prunes only as far as leaves Answer::log_total right, which the merging of shards needs. Slower.
    bool as_shard = false;
    Progress progress{};
};

/// What a model holds, and the settings that learning chose.
struct ModelSummary {
    std::size_t patterns = 0, parts = 0, relations = 0;
    std::size_t partitions = 0, trees = 0;
    int longest_chain = 0;     ///< In relations.
    int signature_depth = -1;  ///< -1 without neighbourhood signatures.
    Rule rule = Rule::sum;
    double p0 = 0;
    bool relative_cost = false;
    double ridge = 0, signature_weight = 0;  ///< Of the weighted rule.
    Invariance invariant;
    /// How many learned patterns were classified without themselves, and the share of those that were right.
    std::size_t held_out = 0;
    double held_out_accuracy = 0;
};

struct PartitionCount {
    std::uint32_t partition;
    std::uint32_t chains;
};

struct ModelParts;

/// Learned patterns and all that is needed to classify and match others. A model never changes: copies are
/// cheap, any number of threads may ask at once, and an answer depends on the model and that one pattern
/// alone.
class Model {
public:
    explicit Model(std::shared_ptr<const ModelParts> parts) : parts_(std::move(parts)) {}

    /// Maps the file into memory. Damage is thrown as InputError when the damaged block is first needed.
    static Model open(const std::filesystem::path& path);
    static Model from_bytes(std::string_view bytes);
    /// Whether this is a regular file that starts as a model does.
    static bool is_model_file(const std::filesystem::path& path);

    /// Replaces the file atomically.
    void save(const std::filesystem::path& path) const;
    /// Gives the bytes of the model file to `sink`, piece by piece.
    void write(const std::function<void(std::string_view)>& sink) const;
    /// Checks every block of the file now.
    void verify() const;

    ModelSummary summary() const;
    /// Sorted. Empty for a model that can only match.
    const std::vector<std::string>& classes() const;
    bool has_several_classes_per_pattern() const;
    /// For ReadOptions::known_kinds, so that XML is read as the learned patterns were.
    AttributeKinds attribute_kinds() const;
    std::size_t size() const;
    Pattern pattern(std::size_t index) const;
    /// All learned patterns, in order.
    PatternSource patterns() const;
    /// The same patterns. After the last, `warn` hears of any attribute that the model relies on and none of
    /// them had.
    PatternSource checking_attributes(PatternSource source, std::function<void(std::string_view)> warn) const;

    /// The class, and the matches: in order of their probability times that of their class.
    Answer classify(const Pattern& unknown, const QueryOptions& options = {}) const;
    std::vector<Answer> classify(std::span<const Pattern> unknown, const QueryOptions& options = {}) const;

    /// The matches alone, in order of their probability.
    Answer match(const Pattern& unknown, const QueryOptions& options = {}) const;
    std::vector<Answer> match(std::span<const Pattern> unknown, const QueryOptions& options = {}) const;

    /// How many of the pattern's chains each partition holds, sorted by partition and without zeros.
    std::vector<PartitionCount> counts(const Pattern& pattern) const;
    /// A partition in words, such as `symbol=N -[valence=2]- symbol=O` (docs/features.md). It holds the
    /// users' text as it is, and two partitions may read alike.
    std::string describe(std::uint32_t partition) const;
    /// Faster for many, since a neighbourhood signature takes a pass over the learned patterns.
    std::vector<std::string> describe(std::span<const std::uint32_t> partitions) const;

    const ModelParts& parts() const { return *parts_; }

private:
    std::shared_ptr<const ModelParts> parts_;
};

/// Learns a model, choosing its settings from the patterns alone. Either all patterns have a class or none
/// has.
Model learn(const PatternSource& source, const LearnOptions& options = {});
Model learn(std::span<const Pattern> patterns, const LearnOptions& options = {});

}  // namespace claret
