#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claret/progress.hpp"

/// Bayesian diagnosis from a table of weighted cases, after Sergey Babkin. See docs/cases.md.
/// Bad tables and evidence throw InputError, and bad options UsageError.
namespace claret::cases {

/// What one case says about one event. Both values lie in [0, 1].
struct Cell {
    double confidence = 0;  ///< that the event was true in this case
    double relevance = 1;   ///< 0 if the event says nothing about this case

    bool operator==(const Cell&) const = default;
};

/// The cells of one case. They take a byte each where all values are 0 or 1, as they mostly are.
class Cells {
public:
    Cells() = default;
    Cells(const std::vector<Cell>& cells);
    Cells(std::initializer_list<Cell> cells) : Cells(std::vector<Cell>(cells)) {}

    std::size_t size() const { return codes_.size() + spelt_out_.size(); }
    /// Whether every confidence and relevance is 0 or 1.
    bool is_plain() const { return spelt_out_.empty(); }
    const Cell& operator[](std::size_t event) const {
        return is_plain() ? plain_cells[codes_[event]] : spelt_out_[event];
    }

private:
    static constexpr std::array<Cell, 4> plain_cells{{{0, 1}, {1, 1}, {0, 0}, {1, 0}}};

    // One of the two is empty.
    std::vector<std::uint8_t> codes_;
    std::vector<Cell> spelt_out_;
};

struct Case {
    std::vector<std::string> hypotheses;
    double weight = 1;
    Cells cells;           ///< one for each event
    std::size_t line = 0;  ///< for messages; 0 stands for the position in the table
};

struct Table {
    std::vector<std::string> events;
    std::vector<Case> cases;
    std::string source = "table";  ///< for messages
};

struct Observation {
    std::string event;
    double confidence = 1;  ///< 1 is true, 0 is false and 0.5 is unknown
    std::size_t line = 0;   ///< for messages; 0 stands for the position in the evidence
};

struct Evidence {
    std::vector<Observation> observations;
    std::string source = "input";  ///< for messages
};

/// How boosting treats the branches that p partly known events open, with n cases and e events.
enum class Boost {
    none,    ///< no boosting: events count as independent
    exact,   ///< keeps all branches: O(n e 2^p), for p up to max_exact_partial_events
    blend,   ///< merges them at once: O(n e)
    window,  ///< keeps those of the latest six: O(64 n e)
};

inline constexpr std::size_t max_exact_partial_events = 16;

struct Options {
    double cap = 0;         ///< in [0, 0.5]: confidences are kept this far from 0 and 1
    double boundary = 0.9;  ///< in [0, 1]: what a hypothesis must reach to be accepted
    Boost boost = Boost::none;
};

struct Diagnosis {
    std::map<std::string, double> probabilities;  ///< by hypothesis
    std::vector<double> weights;                  ///< final, in case order, never boosted
    std::vector<std::string> accepted;            ///< sorted
};

Table parse_table(std::string_view text, std::string source = "table");
Evidence parse_evidence(std::string_view text, std::string source = "input");

/// "-" is standard input.
Table read_table(const std::filesystem::path& path);
Evidence read_evidence(const std::filesystem::path& path);

/// Without boosting this takes O(cases * (events + observations)).
Diagnosis diagnose(const Table& table, const Evidence& evidence, const Options& options = {},
                   const Progress& progress = {});

/// The diagnosis as one line of JSON, with its line end.
std::string json_report(const Table& table, const Evidence& evidence, const Options& options = {},
                        const Progress& progress = {});

/// Takes a report in pieces, each of whole lines.
using TextSink = std::function<void(std::string_view)>;

/// The table before and after each observation, and the probabilities. Bad input throws before any text.
void text_report(const Table& table, const std::optional<Evidence>& evidence, const TextSink& sink,
                 const Options& options = {}, const Progress& progress = {});

}  // namespace claret::cases
