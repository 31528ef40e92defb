#pragma once

#include "claret/model.hpp"
#include "matching/cost.hpp"
#include "partition/schema.hpp"
#include "rules/calibration.hpp"
#include "rules/labels.hpp"
#include "store/sections.hpp"

namespace claret {

/// Everything in a model that is not a large array.
struct Settings {
    Schema schema;
    Labels labels;
    std::size_t parts = 0, relations = 0;
    std::uint64_t seed = 0;

    Rule rule = Rule::sum;
    Cost cost;
    double ridge = 0.1;
    double signature_weight = 0;
    Calibration calibration;
    Typicality typicality;

    std::size_t held_out = 0;
    double held_out_accuracy = 0;
    /// How typical held-out learned patterns were of the others, sorted.
    std::vector<float> typicalities;

    void put_into(Sections& sections) const;
    static Settings read(const Sections& sections);
};

}  // namespace claret
