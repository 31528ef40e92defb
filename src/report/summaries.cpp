#include "report/summaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "pattern/attribute_types.hpp"
#include "support/text.hpp"

namespace claret {
namespace {

using Facts = nlohmann::ordered_json;
using Rows = std::vector<std::vector<std::string>>;

std::string plain_text(const Facts& value) {
    constexpr std::size_t most_listed = 20;
    if (value.is_string()) return value;
    if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
    if (value.is_primitive()) return value.dump();
    std::vector<std::string> entries;
    for (const auto& [key, entry] : value.items()) {
        if (entries.size() == most_listed)
            return fmt::format("{} and {} more", fmt::join(entries, ", "), value.size() - most_listed);
        entries.push_back(value.is_object() ? fmt::format("{} ({})", key, plain_text(entry))
                                            : plain_text(entry));
    }
    return entries.empty() ? "none" : fmt::to_string(fmt::join(entries, ", "));
}

std::string facts_text(const Facts& facts, Format format) {
    const auto dump = [](const Facts& value) {
        return value.dump(-1, ' ', false, Facts::error_handler_t::replace);
    };
    if (format == Format::json) return dump(facts) + '\n';
    Rows rows;
    std::vector<std::string> names, values;
    for (const auto& [key, value] : facts.items()) {
        names.push_back(key);
        values.push_back(value.is_string() ? value.get<std::string>() : dump(value));
        rows.push_back({key, plain_text(value)});
        std::ranges::replace(rows.back().front(), '_', ' ');
    }
    return format == Format::csv ? csv_row(names) + csv_row(values) : aligned_table(rows);
}

Facts attribute_facts(const AttributeTypes::Uses& uses) {
    Facts facts = Facts::object();
    for (const auto& [name, use] : uses) facts[name] = use.numeric ? "number" : "category";
    return facts;
}

Rows class_rows(const Evaluation& evaluation) {
    Rows rows{{"class", "patterns", "precision", "recall"}};
    for (const std::string& name : in_natural_order(evaluation.classes)) {
        const ClassFigures& figures = evaluation.classes.at(name);
        rows.push_back({name, std::to_string(figures.patterns), fmt::format("{:.4f}", figures.precision()),
                        fmt::format("{:.4f}", figures.recall())});
    }
    return rows;
}

std::string confusion_text(const Evaluation& evaluation) {
    constexpr std::size_t most_columns = 30;
    if (evaluation.classes.size() > most_columns) {
        Rows rows{{"true", "predicted", "patterns"}};
        for (const auto& [classes, count] : evaluation.confusion) {
            if (classes.first != classes.second)
                rows.push_back({classes.first, classes.second, std::to_string(count)});
        }
        return aligned_table(rows);
    }
    Rows rows{{"true \\ predicted"}};
    const std::vector<std::string> names = in_natural_order(evaluation.classes);
    for (const std::string& truth : names) {
        rows.front().push_back(truth);
        rows.push_back({truth});
        for (const std::string& predicted : names) {
            const auto cell = evaluation.confusion.find({truth, predicted});
            rows.back().push_back(cell == evaluation.confusion.end() ? "." : std::to_string(cell->second));
        }
    }
    return aligned_table(rows);
}

}  // namespace

std::vector<std::string> in_natural_order(const std::map<std::string, ClassFigures>& classes) {
    std::vector<std::string> names;
    names.reserve(classes.size());
    for (const auto& each : classes) names.push_back(each.first);
    std::ranges::sort(names, is_naturally_before);
    return names;
}

std::string model_summary_text(const Model& model, Format format) {
    const ModelSummary summary = model.summary();
    Facts facts{{"patterns", summary.patterns},
                {"parts", summary.parts},
                {"relations", summary.relations},
                {"classes", model.classes()},
                {"rule", summary.rule == Rule::weighted ? "weighted" : "sum"},
                {"trees", summary.trees},
                {"longest_chain", summary.longest_chain}};
    if (summary.signature_depth >= 0) facts["signature_depth"] = summary.signature_depth;
    facts["partitions"] = summary.partitions;
    if (summary.rule == Rule::weighted) facts["signature_weight"] = summary.signature_weight;
    if (summary.rule == Rule::weighted) facts["ridge"] = summary.ridge;
    facts["p0"] = summary.p0;
    facts["cost"] = summary.relative_cost ? "relative" : "raw";
    if (summary.invariant.rotation) facts["invariant"].push_back("rotation");
    if (summary.invariant.scale) facts["invariant"].push_back("scale");
    if (summary.invariant.mirror) facts["invariant"].push_back("mirror");
    if (summary.held_out > 0) facts["held_out_patterns"] = summary.held_out;
    if (summary.held_out > 0) facts["held_out_accuracy"] = summary.held_out_accuracy;
    return facts_text(facts, format);
}

std::string data_summary_text(const PatternSource& source, Format format) {
    std::size_t patterns = 0, parts = 0, relations = 0, without_class = 0;
    std::map<std::string, std::size_t> classes;
    AttributeTypes types;
    source([&](std::span<Pattern> batch) {
        for (const Pattern& pattern : batch) {
            ++patterns;
            parts += pattern.part_count();
            relations += pattern.relations().size();
            without_class += pattern.classes.empty() ? 1 : 0;
            for (const std::string& name : pattern.classes) ++classes[name];
            types.add(pattern);
        }
    });
    return facts_text({{"patterns", patterns},
                       {"parts", parts},
                       {"relations", relations},
                       {"classes", classes},
                       {"without_class", without_class},
                       {"part_attributes", attribute_facts(types.of_parts())},
                       {"relation_attributes", attribute_facts(types.of_relations())}},
                      format);
}

std::string evaluation_text(const Evaluation& evaluation, Format format) {
    Facts facts{{"patterns", evaluation.patterns},
                {"accuracy", evaluation.accuracy},
                {"log_loss", evaluation.log_loss},
                {"calibration_error", evaluation.calibration_error},
                {"match_agreement", evaluation.match_agreement}};
    if (evaluation.of_unlearned_classes > 0) facts["of_unlearned_classes"] = evaluation.of_unlearned_classes;
    if (format == Format::table) {
        return fmt::format("{}\n{}\n{}", facts_text(facts, format), aligned_table(class_rows(evaluation)),
                           confusion_text(evaluation));
    }
    if (format == Format::json) {
        for (const auto& [name, figures] : evaluation.classes) {
            facts["classes"][name] = {{"patterns", figures.patterns},
                                      {"precision", figures.precision()},
                                      {"recall", figures.recall()}};
        }
        for (const auto& [classes, count] : evaluation.confusion)
            facts["confusion"][classes.first][classes.second] = count;
    }
    return facts_text(facts, format);
}

}  // namespace claret
