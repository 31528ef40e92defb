#include <fmt/format.h>

#include <set>

#include "claret/error.hpp"
#include "claret/features.hpp"
#include "claret/maxent.hpp"
#include "features/names.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

using TextSink = std::function<void(std::string_view)>;
using CountRow = std::span<const std::uint32_t>;

std::string threshold_name(const Feature& feature) {
    return fmt::format("at least {} of {}", feature.at_least, feature.name);
}

std::set<std::string> class_set(const Pattern& pattern) {
    return {pattern.classes.begin(), pattern.classes.end()};
}

/// Writes one format. Each function takes all the patterns.
class TableWriter {
public:
    TableWriter(const Model& model, std::span<const Feature> features, const PatternSource& source,
                const TextSink& sink, const Progress& progress)
        : model_(model), features_(features), source_(source), sink_(sink), progress_(progress) {}

    void write_csv() {
        for (const Feature& feature : features_) text_ += csv_field(feature.name) + ',';
        text_ += "class\n";
        stream_rows([&](const Pattern& pattern, CountRow counts) {
            for (const std::uint32_t count : counts)
                text_.append(fmt::format_int(count).c_str()).push_back(',');
            text_ += csv_field(fmt::format("{}", fmt::join(class_set(pattern), "+"))) + '\n';
        });
    }

    void write_cases() {
        text_ = "!,";
        for (const Feature& feature : features_) text_ += ',' + threshold_name(feature);
        text_ += '\n';
        stream_rows([&](const Pattern& pattern, CountRow counts) {
            if (pattern.classes.empty()) {
                throw InputError(fmt::format(
                    "{}: it has no class to be a case's hypothesis; write an unknown pattern as evidence",
                    pattern.place()));
            }
            for (const std::string& name : class_set(pattern)) text_ += hypothesis_name(name) + '+';
            text_.back() = ',';
            text_ += '1';
            for (std::size_t i = 0; i < counts.size(); ++i)
                text_ += counts[i] >= features_[i].at_least ? ",1" : ",0";
            text_ += '\n';
        });
    }

    void write_evidence() {
        for_each_row([&](const Pattern& pattern, CountRow counts) {
            if (rows_ > 0)
                throw InputError(pattern.place() + ": evidence describes one pattern, and this is a second");
            for (std::size_t i = 0; i < counts.size(); ++i)
                text_ +=
                    threshold_name(features_[i]) + (counts[i] >= features_[i].at_least ? ",1\n" : ",0\n");
        });
        if (rows_ == 0) throw InputError("evidence describes one pattern, and there is none");
        sink_(text_);
    }

    void write_events() {
        const std::vector<std::string>& classes = model_.classes();
        maxent::Events events;
        for (const Feature& feature : features_) events.columns.push_back({threshold_name(feature)});
        for (const std::string& name : classes) events.columns.push_back({escaped_name("class=" + name)});
        for_each_row([&](const Pattern& pattern, CountRow counts) {
            for (std::size_t i = 0; i < counts.size(); ++i) {
                if (counts[i] >= features_[i].at_least) events.columns[i].events.push_back(rows_);
            }
            for (const std::string& name : class_set(pattern)) {
                const auto known = std::ranges::lower_bound(classes, name);
                if (known != classes.end() && *known == name)
                    events.columns[counts.size() + (known - classes.begin())].events.push_back(rows_);
            }
        });
        events.frequencies.assign(rows_, 1);
        sink_(maxent::events_text(events));
    }

private:
    /// Escapes too what would make a spreadsheet run the line as a formula, unless it is a negative number.
    static std::string hypothesis_name(std::string_view name) {
        const bool is_formula = csv_field(name.substr(0, name.find_first_of(",;\"\r\n\t"))).starts_with('\'');
        return escaped_name(name, is_formula ? std::string{'+', '"', name.front()} : "+\"");
    }

    template <class Take>
    void for_each_row(const Take& take, const std::function<void()>& after_round = [] {}) {
        constexpr std::size_t counts_per_round = std::size_t{1} << 22U;
        const std::size_t round = 1 + counts_per_round / (features_.size() + 1);
        source_([&](std::span<Pattern> batch) {
            while (!batch.empty()) {
                std::vector<std::vector<std::uint32_t>> rows(std::min(round, batch.size()));
                parallel_each(rows.size(),
                              [&](std::size_t i) { rows[i] = feature_counts(model_, features_, batch[i]); });
                for (std::size_t i = 0; i < rows.size(); ++i, ++rows_) take(batch[i], rows[i]);
                batch = batch.subspan(rows.size());
                after_round();
                report(progress_, "patterns written:", rows_, 0);
            }
        });
    }

    template <class Take>
    void stream_rows(const Take& take) {
        const auto flush = [&] { sink_(std::exchange(text_, {})); };
        for_each_row(take, flush);
        flush();
    }

    const Model& model_;
    std::span<const Feature> features_;
    const PatternSource& source_;
    const TextSink& sink_;
    const Progress& progress_;
    std::string text_;
    std::size_t rows_ = 0;
};

}  // namespace

std::vector<std::uint32_t> feature_counts(const Model& model, std::span<const Feature> features,
                                          const Pattern& pattern) {
    const std::vector<PartitionCount> counts = model.counts(pattern);
    std::vector<std::uint32_t> row(features.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
        const auto found =
            std::ranges::lower_bound(counts, features[i].partition, {}, &PartitionCount::partition);
        if (found != counts.end() && found->partition == features[i].partition) row[i] = found->chains;
    }
    return row;
}

void write_features(const Model& model, std::span<const Feature> features, const PatternSource& source,
                    FeatureFormat format, const TextSink& sink, const Progress& progress) {
    TableWriter writer(model, features, source, sink, progress);
    switch (format) {
        case FeatureFormat::csv:
            return writer.write_csv();
        case FeatureFormat::cases:
            return writer.write_cases();
        case FeatureFormat::evidence:
            return writer.write_evidence();
        case FeatureFormat::events:
            return writer.write_events();
    }
}

}  // namespace claret
