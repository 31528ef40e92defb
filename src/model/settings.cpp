#include "model/settings.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace claret {

NLOHMANN_JSON_SERIALIZE_ENUM(Rule, {{Rule::sum, "sum"}, {Rule::weighted, "weighted"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invariance, rotation, scale, mirror)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Space, dimensions, invariance, lowest_centre, highest_centre, mean_centre)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, name, categorical, labelling, categories, whole, gaps)

void to_json(nlohmann::json& json, const UserColumns& columns) {
    json = columns.columns();
}

void from_json(const nlohmann::json& json, UserColumns& columns) {
    columns = UserColumns(json.get<std::vector<Column>>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schema, parts, relations, space, directed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Labels, classes, sets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, p0, relative, valency, specific_parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, sharpness, upper_sharpness, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Typicality, least_total, penalty_slope)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, schema, labels, parts, relations, seed, rule, cost, ridge,
                                   signature_weight, calibration, held_out, held_out_accuracy)

void Settings::put_into(Sections& sections) const {
    nlohmann::json json = *this;
    json["typicality"] = typicality;
    sections.put("settings", json.dump());
    sections.put("typicalities", typicalities);
}

Settings Settings::read(const Sections& sections) {
    const Stored<char> text = sections.get<char>("settings");
    Settings settings;
    try {
        const auto json = nlohmann::json::parse(text.read(0, text.size()));
        json.get_to(settings);
        settings.typicality = json.value("typicality", Typicality{});
    } catch (const nlohmann::json::exception&) {
        text.require(false, "its settings cannot be read");
    }
    const int dimensions = settings.schema.space.dimensions;
    bool sound = settings.cost.specific_parts <= 3 &&
                 (dimensions == 0 || dimensions == 2 || dimensions == 3) &&
                 (settings.rule == Rule::sum || !settings.labels.classes.empty());
    for (const auto& set : settings.labels.sets) {
        for (const std::uint32_t index : set) sound &= index < settings.labels.classes.size();
    }
    const auto is_moderate = [](double value) { return std::abs(value) <= 1e101; };
    const Calibration& calibration = settings.calibration;
    for (const double positive : {settings.cost.p0, calibration.sharpness, calibration.upper_sharpness})
        sound &= positive > 0 && is_moderate(positive);
    sound &= is_moderate(settings.typicality.least_total) && is_moderate(settings.typicality.penalty_slope);
    const Space& space = settings.schema.space;
    for (const Point& centre : {space.lowest_centre, space.highest_centre, space.mean_centre})
        sound &= is_moderate(centre.x) && is_moderate(centre.y) && is_moderate(centre.z);
    sound &= settings.signature_weight >= 0 && settings.signature_weight <= 1 &&
             settings.cost.valency <= 2 * max_relations;
    text.require(sound, "its settings are inconsistent");
    settings.typicalities = sections.get<float>("typicalities").copy();
    return settings;
}

}  // namespace claret
