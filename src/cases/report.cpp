#include <fmt/format.h>

#include <array>
#include <charconv>

#include "cases/weighing.hpp"
#include "support/text.hpp"

namespace claret::cases {
namespace {

void append_name(std::string& text, std::string_view name) {
    constexpr std::size_t width = 7;  // in bytes, which is why this is not left to fmt
    name = name.substr(0, width);
    text.append(name).append(width - name.size(), ' ');
}

void append_fixed(std::string& text, double value, int decimals) {
    std::array<char, 320> digits;  // the largest double has 309 before the point
    const auto written =
        std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals);
    text.append(digits.begin(), written.ptr);
}

/// Only the weights change from one table block to the next, so the text around them is formatted once.
class TextReport {
public:
    TextReport(const Table& table, const TextSink& sink) : table_(table), sink_(sink) {
        fixed_text_ = "!      ,       ,";
        for (const std::string& event : table.events) {
            append_name(fixed_text_, event);
            fixed_text_ += "     ,";
        }
        fixed_text_ += '\n';
        for (const Case& item : table.cases) lay_out(item);
    }

    void table_block(const Weights& weights) {
        std::size_t start = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            pending_.append(fixed_text_, start, rows_[i].weight_at - start);
            append_fixed(pending_, weights[i].nearest_double(), 5);
            pending_.append(fixed_text_, rows_[i].weight_at, rows_[i].end - rows_[i].weight_at);
            start = rows_[i].end;
            if (pending_.size() >= piece_bytes) flush();
        }
    }

    void probability_block(const std::map<std::string, double>& probabilities) {
        pending_ += "--- Probabilities\n";
        for (const auto& [name, probability] : probabilities) {
            append_name(pending_, name);
            pending_ += ' ';
            append_fixed(pending_, probability, 5);
            pending_ += '\n';
        }
    }

    void applying_line(const Finding& finding) {
        pending_.append("--- Applying event ").append(table_.events[finding.event]).append(", c=");
        append_fixed(pending_, finding.capped, 6);
        pending_ += '\n';
    }

    void flush() {
        sink_(pending_);
        pending_.clear();
    }

private:
    static constexpr std::size_t piece_bytes = std::size_t{1} << 16U;

    struct Row {
        std::size_t weight_at;
        std::size_t end;
    };

    void lay_out(const Case& item) {
        for (const std::string& name : item.hypotheses) {
            append_name(fixed_text_, name);
            fixed_text_ += &name == &item.hypotheses.back() ? "," : "+\n";
        }
        const std::size_t weight_at = fixed_text_.size();
        fixed_text_ += ',';
        for (std::size_t event = 0; event < item.cells.size(); ++event) {
            const Cell& cell = item.cells[event];
            append_fixed(fixed_text_, cell.confidence, 5);
            fixed_text_ += '/';
            append_fixed(fixed_text_, cell.relevance, 2);
            fixed_text_ += ',';
        }
        fixed_text_ += '\n';
        rows_.push_back({weight_at, fixed_text_.size()});
    }

    const Table& table_;
    const TextSink& sink_;
    std::string fixed_text_;
    std::vector<Row> rows_;
    std::string pending_;
};

// Replacing the stray bytes instead could give two hypotheses the same key.
void require_utf8_hypotheses(const Table& table) {
    for (std::size_t i = 0; i < table.cases.size(); ++i) {
        for (const std::string& name : table.cases[i].hypotheses) {
            if (utf8_prefix_length(name) == name.size()) continue;
            place_of(table.source, table.cases, i)
                .fail(fmt::format("the hypothesis {} is not UTF-8, which JSON needs; save the file as UTF-8",
                                  excerpt(name)));
        }
    }
}

}  // namespace

void text_report(const Table& table, const std::optional<Evidence>& evidence, const TextSink& sink,
                 const Options& options, const Progress& progress) {
    check_table(table);
    std::vector<Finding> findings = findings_of(table, evidence.value_or(Evidence()), options);
    const bool boosted = options.boost != Boost::none;
    if (boosted) findings = in_table_order(std::move(findings));
    const Weights initial = initial_weights(table);
    Weights weights = boosted ? boosted_weights(table, findings, options.boost, progress) : initial;

    TextReport text(table, sink);
    text.table_block(initial);
    text.probability_block(probabilities_of(table, initial));
    for (std::size_t done = 0; done < findings.size(); ++done) {
        const Finding& finding = findings[done];
        text.applying_line(finding);
        if (boosted) continue;
        report(progress, "applying events", done, findings.size());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = weigh(weights[i], table.cases[i].cells[finding.event], finding);
        }
        text.table_block(weights);
    }
    if (evidence) text.probability_block(probabilities_of(table, weights));
    text.flush();
}

std::string json_report(const Table& table, const Evidence& evidence, const Options& options,
                        const Progress& progress) {
    require_utf8_hypotheses(table);
    const Diagnosis diagnosis = diagnose(table, evidence, options, progress);
    std::vector<std::string> probabilities, accepted;
    for (const auto& [name, probability] : diagnosis.probabilities) {
        probabilities.push_back(fmt::format("{}:{}", json_string(name), probability));
    }
    accepted.reserve(diagnosis.accepted.size());
    for (const std::string& name : diagnosis.accepted) accepted.push_back(json_string(name));
    return fmt::format("{{\"probabilities\":{{{}}},\"weights\":[{}],\"accepted\":[{}]}}\n",
                       fmt::join(probabilities, ","), fmt::join(diagnosis.weights, ","),
                       fmt::join(accepted, ","));
}

}  // namespace claret::cases
