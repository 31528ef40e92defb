#pragma once

#include <span>
#include <string>
#include <string_view>

#include "claret/cases.hpp"

// What makes tables, evidence and options valid, whether they were read from text or built in memory.
namespace claret::cases {

struct Place {
    std::string_view source;
    std::size_t line = 0;
    std::string_view text = {};  // the line, if there is one: a message then says how it was likely misspelt

    [[noreturn]] void fail(std::string_view cause) const;
};

template <class Item>
Place place_of(std::string_view source, const std::vector<Item>& items, std::size_t index) {
    return {source, items[index].line > 0 ? items[index].line : index + 1};
}

inline bool is_share(double value) {
    return value >= 0 && value <= 1;
}

/// No name may be empty or stand twice. `kind` is "event" or "hypothesis".
void check_names(std::span<const std::string> names, std::string_view kind, const Place& place);

void check_table(const Table& table);

/// An observation that has been checked against a table.
struct Finding {
    std::size_t event;
    double confidence;
    double capped;
};

/// Checks the options and the evidence, and gives the findings in the order of the evidence.
std::vector<Finding> findings_of(const Table& table, const Evidence& evidence, const Options& options);

std::vector<Finding> in_table_order(std::vector<Finding> findings);

}  // namespace claret::cases
