#pragma once

// Bayesian networks over tables of categorical and continuous columns. All lengths are in nats.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "claret/progress.hpp"

namespace claret::net {

/// The cells of one column, as text. A cell that is empty, NA, NaN or ? is missing.
class Cells {
public:
    Cells() = default;
    explicit Cells(std::span<const std::string> texts);
    /// Each number in the shortest form that reads back exactly. NaN is missing.
    explicit Cells(std::span<const double> numbers);

    void push_back(std::string_view cell);
    std::size_t size() const { return starts_.size() - 1; }
    std::string_view operator[](std::size_t row) const {
        return {bytes_.data() + starts_[row], starts_[row + 1] - starts_[row]};
    }

private:
    std::string bytes_;
    std::vector<std::uint32_t> starts_{0};
};

struct TableColumn {
    std::string name;
    Cells cells;
};

struct CsvFormat {
    std::optional<char> separator{};     ///< Found from the text if absent: a comma, semicolon or tab.
    std::optional<char> decimal_mark{};  ///< '.' or ','. Found for each column if absent.
};

/// Named columns of equal length. Their types are settled by the call that uses them.
struct Table {
    std::vector<TableColumn> columns;
    std::string source = "table";        ///< How messages name the table.
    CsvFormat format{};                  ///< How it was written.
    std::vector<std::uint32_t> lines{};  ///< Each row's line in its file. Without it, messages count rows.
    std::vector<std::string> notes{};    ///< What the reader skipped, other than empty lines.

    std::size_t rows() const { return columns.empty() ? 0 : columns.front().cells.size(); }
};

/// Reads a CSV file, or standard input for "-".
Table read_table(const std::filesystem::path& path, const CsvFormat& format = {});
Table parse_table(std::string_view text, const std::string& source = "table", const CsvFormat& format = {});

struct Column {
    std::string name;
    std::vector<std::string> levels{};  ///< Empty if the column is continuous.
    double precision = 0;
    double min = 0;
    double max = 0;

    bool is_continuous() const { return levels.empty(); }
};

struct Split {
    std::size_t column = 0;  ///< Index into Network::columns.
    double value = 0;        ///< Yes if a continuous cell is at most this, or a level has this index.
    double yes_share = 0;
    std::size_t yes = 0;  ///< Index into Tree::nodes.
    std::size_t no = 0;
};

struct MultistateLeaf {
    std::vector<double> counts;

    double weight() const;
    /// An index past the last level stands for a level unseen in training.
    double probability(std::size_t level) const;
};

struct NormalLeaf {
    double weight = 0;
    double mean = 0;
    double sd = 0;
};

using TreeNode = std::variant<Split, MultistateLeaf, NormalLeaf>;

struct Tree {
    std::size_t column = 0;
    double model_nats = 0;
    double data_nats = 0;
    std::vector<TreeNode> nodes{};  ///< The root comes first.

    /// The columns that the tree tests, ascending.
    std::vector<std::size_t> parents() const;
};

/// The calls below take a network as learn, read_network or parse_network made it.
struct Network {
    std::size_t rows = 0;         ///< Training rows.
    std::vector<Column> columns;  ///< In table order.
    std::vector<Tree> trees;      ///< In network order.

    double model_nats() const;
    double data_nats() const;
    /// Throws UsageError if there is no such column.
    std::size_t column_index(std::string_view name) const;
};

inline constexpr std::size_t max_levels = 255;
inline constexpr std::size_t max_columns = 1000;
inline constexpr int max_depth = 32;

struct LearnOptions {
    std::vector<std::string> order{};           ///< Every kept column once, or empty to search.
    std::vector<std::string> categorical{};     ///< Columns whose numbers are labels.
    std::vector<std::string> ignore{};          ///< Columns to leave out.
    std::map<std::string, double> precision{};  ///< By default a column's last decimal place.
    Progress progress{};
};

/// The network with the shortest message found. It does not depend on the number of threads.
Network learn(const Table& table, const LearnOptions& options = {});

struct ScoreOptions {
    std::vector<std::string> columns{};  ///< Count only these columns' trees, or all if empty.
    Progress progress{};
};

struct Score {
    std::vector<double> row_nats;
    double mean_nats = 0;
    double model_nats = 0;
    std::size_t unseen_cells = 0;  ///< Cells with a level unseen in training.
};

Score score(const Network& network, const Table& table, const ScoreOptions& options = {});

/// One entry per row: in `level` and `probability` for a categorical target, otherwise in `mean` and `sd`.
struct Predictions {
    std::vector<std::string> level;
    std::vector<double> probability;
    std::vector<double> mean;
    std::vector<double> sd;
    std::size_t unseen_cells = 0;
};

Predictions predict(const Network& network, const Table& table, std::string_view target,
                    const Progress& progress = {});
std::string to_csv(const Predictions& predictions);

struct SampleOptions {
    std::size_t rows = 0;
    std::uint64_t seed = 0;
};

Table sample(const Network& network, const SampleOptions& options);
/// The same rows as CSV, handed to `write` piece by piece, in constant memory.
void sample_csv(const Network& network, const SampleOptions& options,
                const std::function<void(std::string_view)>& write);

Network read_network(const std::filesystem::path& path);
Network parse_network(std::string_view json, const std::string& source = "network");
/// Replaces the file atomically.
void write_network(const Network& network, const std::filesystem::path& path);
std::string to_json(const Network& network);

/// The order, the edges and the message lengths.
std::string summary(const Network& network);
/// Every tree in full.
std::string to_text(const Network& network);
std::string to_dot(const Network& network);

}  // namespace claret::net
