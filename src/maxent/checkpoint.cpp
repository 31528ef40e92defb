#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "claret/error.hpp"
#include "maxent/options.hpp"
#include "maxent/position.hpp"
#include "support/input.hpp"
#include "support/text.hpp"

namespace claret::maxent {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t checkpoint_version = 1;

/// Reads the members of an object, and names the one that is missing or wrong.
class Fields {
public:
    Fields(const Json& object, const std::string& place) : object_(object), place_(place) {}

    const Json& operator[](const char* name) const {
        if (!object_.contains(name)) throw InputError(fmt::format("{}: missing field '{}'", place_, name));
        return object_[name];
    }

    void require(bool holds, const char* name) const {
        if (!holds) throw InputError(fmt::format("{}: field '{}' is damaged", place_, name));
    }

    template <class Value>
    void read(const char* name, Value& value) const {
        convert((*this)[name], name, value);
    }

    std::string text(const char* name) const {
        std::string value;
        read(name, value);
        return value;
    }

private:
    void convert(const Json& item, const char* name, std::string& value) const {
        require(item.is_string(), name);
        item.get_to(value);
    }

    void convert(const Json& item, const char* name, double& value) const {
        require(item.is_number(), name);
        item.get_to(value);
    }

    template <std::integral Count>
    void convert(const Json& item, const char* name, Count& value) const {
        require(item.is_number_unsigned() && std::in_range<Count>(item.get<std::uint64_t>()), name);
        item.get_to(value);
    }

    void convert(const Json& item, const char* /*name*/, Iterate& iterate) const {
        const Fields fields(item, place_);
        fields.read("point", iterate.point);
        fields.read("gradient", iterate.gradient);
    }

    template <class Value>
    void convert(const Json& item, const char* name, std::optional<Value>& value) const {
        if (!item.is_null()) convert(item, name, value.emplace());
    }

    template <class List>
        requires requires(List list) { list.emplace_back(); }
    void convert(const Json& item, const char* name, List& values) const {
        require(item.is_array(), name);
        for (const Json& element : item) convert(element, name, values.emplace_back());
    }

    const Json& object_;
    const std::string& place_;
};

// The members that are stored as they are, for writing and for reading.

void each_option(auto& options, const auto& visit) {
    visit("add", options.add);
    visit("kl_min", options.kl_min);
    visit("kl_max_it", options.kl_max_it);
    visit("newton_min", options.newton_min);
    visit("newton_max_it", options.newton_max_it);
    visit("gradient_min", options.gradient_min);
    visit("sample_size", options.sample_size);
    visit("seed", options.seed);
}

void each_member(auto& position, const auto& visit) {
    visit("events_digest", position.events_digest);
    visit("candidates_digest", position.candidates_digest);
    visit("parameters", position.parameters);
    visit("added_columns", position.added);
    visit("added", position.added_names);
    visit("iterations", position.iterations);
    visit("fit_iterations", position.fit_iterations);
    visit("last_fall", position.last_fall);
    visit("chain", position.chain.state);
}

auto stored_in(Json& object) {
    return [&object](const char* name, const auto& value) {
        if constexpr (requires { value.has_value(); }) {
            object[name] = value ? Json(*value) : Json();
        } else {
            object[name] = value;
        }
    };
}

auto read_from(const Fields& fields) {
    return [&fields](const char* name, auto& value) { fields.read(name, value); };
}

Options options_in(const Fields& fields, const std::string& place) {
    Options options;
    each_option(options, read_from(fields));
    try {
        options.method = method_named(fields.text("method"));
        options.sampling = sampling_named(fields.text("sampling"));
        options.values = values_named(fields.text("values"));
        check(options, false);
    } catch (const UsageError& error) {
        throw InputError(fmt::format("{}: {}", place, error.what()));
    }
    return options;
}

Position position_in(const Fields& fields) {
    Position position;
    each_member(position, read_from(fields));
    fields.read("lbfgs_trail", position.trail);
    std::istringstream generator(fields.text("generator"));
    fields.require(!(generator >> position.chain.generator).fail(), "generator");

    const std::size_t size = position.parameters.size();
    const auto is_sound = [size](const std::vector<double>& values) {
        constexpr double overflow_margin = 1e100;
        return values.size() == size &&
               std::ranges::all_of(values, [](double value) { return std::abs(value) < overflow_margin; });
    };
    const auto& state = position.chain.state;
    fields.require(is_sound(position.parameters), "parameters");
    fields.require(state.size() == size && std::ranges::all_of(state, [](int bit) { return bit <= 1; }),
                   "chain");
    fields.require(position.added_names.size() == position.added.size(), "added");
    fields.require(std::cmp_less_equal(position.iterations, max_count), "iterations");
    fields.require(position.trail.size() <= stored_pairs + 1, "lbfgs_trail");
    for (const Iterate& iterate : position.trail) {
        fields.require(is_sound(iterate.point) && is_sound(iterate.gradient), "lbfgs_trail");
    }
    return position;
}

Json parsed_checkpoint(const std::string& text, const std::string& name) {
    if (trimmed(text).starts_with("$VAR1")) {
        throw InputError(name +
                         ":1: this is a Perl dump, which is not supported; start from a parameter file");
    }
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        const auto before = std::string_view(text).substr(0, std::min(error.byte, text.size()) - 1);
        throw InputError(fmt::format("{}:{}: invalid JSON", name, 1 + std::ranges::count(before, '\n')));
    } catch (const Json::out_of_range&) {
        throw InputError(name + ":1: invalid JSON: a number is too large");
    }
}

}  // namespace

std::string checkpoint_text(const Checkpoint& checkpoint) {
    if (!checkpoint.position) throw InputError(checkpoint.place + ": the checkpoint is empty");
    const Options& options = checkpoint.options;
    const Position& position = *checkpoint.position;
    Json root;
    root["version"] = checkpoint_version;
    Json& stored_options = root["options"];
    stored_options["method"] = word_for(method_of(options));
    stored_options["sampling"] = word_for(options.sampling);
    stored_options["values"] = word_for(options.values);
    each_option(options, stored_in(stored_options));
    each_member(position, stored_in(root));
    Json& trail = root["lbfgs_trail"] = Json::array();
    for (const Iterate& iterate : position.trail) {
        Json& entry = trail.emplace_back();
        entry["point"] = iterate.point;
        entry["gradient"] = iterate.gradient;
    }
    root["generator"] = (std::ostringstream() << position.chain.generator).str();
    return root.dump(1) + '\n';
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
    std::string text;
    TextSource(path).read_rest(text);
    const Json root = parsed_checkpoint(text, display_name(path));
    const std::string place = display_name(path) + ":1";
    const Fields fields(root, place);
    if (fields["version"] != checkpoint_version) {
        throw InputError(fmt::format("{}: unknown version: this program reads checkpoints of version {}",
                                     place, checkpoint_version));
    }
    return {options_in(Fields(fields["options"], place), place),
            std::make_shared<const Position>(position_in(fields)), place};
}

}  // namespace claret::maxent
