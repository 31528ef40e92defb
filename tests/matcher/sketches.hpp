#pragma once

#include <cmath>
#include <map>
#include <numeric>

#include "claret/model.hpp"
#include "harness.hpp"
#include "support/random.hpp"

// Patterns that tests can make up and alter, and ways to compare answers.
namespace claret::test {

using Cells = std::map<std::string, Value>;

struct Sketch {
    struct Link {
        std::uint32_t source, target;
        bool directed = false;
        Cells cells{};
    };
    std::vector<Cells> parts{};
    std::vector<Link> links{};
    std::vector<std::string> classes{};

    Pattern pattern() const {
        PatternBuilder builder;
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            builder.add_part(std::to_string(part));
            for (const auto& [name, value] : parts[part]) builder.set_part_attribute(part, name, value);
        }
        for (const Link& link : links) {
            const std::uint32_t relation = builder.add_relation(link.source, link.target, link.directed);
            for (const auto& [name, value] : link.cells)
                builder.set_relation_attribute(relation, name, value);
        }
        Pattern built = std::move(builder).build();
        built.classes = classes;
        return built;
    }

    Sketch of_class(const std::string& name) const { return {parts, links, {name}}; }

    /// The same graph, with its parts and relations in another order and undirected ones turned round.
    Sketch renumbered(Random& random) const {
        const std::vector<std::uint32_t> place = random.permutation(parts.size());
        Sketch copy{parts, {}, classes};
        for (std::size_t part = 0; part < parts.size(); ++part) copy.parts[place[part]] = parts[part];
        for (const std::uint32_t index : random.permutation(links.size())) {
            Link link = links[index];
            if (!link.directed && random.below(2) == 0) std::swap(link.source, link.target);
            copy.links.push_back({place[link.source], place[link.target], link.directed, link.cells});
        }
        return copy;
    }

    /// `move` changes an array of x, y and z.
    template <class Move>
    Sketch moved(const Move& move) const {
        Sketch copy = *this;
        for (Cells& part : copy.parts) {
            const bool solid = part.contains("z");
            std::array<double, 3> at{std::get<double>(part["x"]), std::get<double>(part["y"]),
                                     solid ? std::get<double>(part["z"]) : 0};
            move(at);
            part["x"] = at[0];
            part["y"] = at[1];
            if (solid) part["z"] = at[2];
        }
        return copy;
    }
};

using Sketches = std::vector<Sketch>;

inline Model learn_sketches(const Sketches& sketches, const LearnOptions& options = {}) {
    std::vector<Pattern> patterns;
    for (const Sketch& sketch : sketches) patterns.push_back(sketch.pattern());
    return learn(patterns, options);
}

/// A path, with a part for each letter.
inline Sketch word(std::string_view letters) {
    Sketch sketch;
    for (std::uint32_t part = 0; part < letters.size(); ++part) {
        sketch.parts.push_back({{"letter", std::string(1, letters[part])}});
        if (part > 0) sketch.links.push_back({part - 1, part});
    }
    return sketch;
}

/// Anything goes: loops, parallel and directed relations, isolated parts, missing values, or no part at all.
inline Sketch tangle(Random& random, std::size_t most_parts, bool with_directions = true) {
    Sketch sketch{std::vector<Cells>(random.below(most_parts + 1))};
    for (Cells& part : sketch.parts) {
        if (random.below(6) > 0) part["kind"] = std::string(1, static_cast<char>('a' + random.below(3)));
        if (random.below(6) > 0) part["mass"] = random.fraction();
        if (random.below(9) > 0) part.insert({{"x", random.fraction() * 7}, {"y", random.fraction() / 3}});
    }
    const auto any_part = [&] { return static_cast<std::uint32_t>(random.below(sketch.parts.size())); };
    for (std::size_t left = sketch.parts.size() * 4 / 3; left > 0; --left) {
        sketch.links.push_back({any_part(), any_part(), with_directions && random.below(3) == 0});
        if (random.below(6) > 0) sketch.links.back().cells["order"] = static_cast<double>(random.below(3));
    }
    return sketch;
}

inline Sketches classed_tangles(Random& random, std::size_t count, bool with_directions = true) {
    Sketches sketches;
    for (std::size_t i = 0; i < count; ++i)
        sketches.push_back(tangle(random, 8, with_directions).of_class(std::to_string(i % 3)));
    return sketches;
}

/// One of endlessly many figures of seven points, each coordinate off by up to `noise`.
inline Sketch figure(std::size_t number, Random& random, double noise = 0.03, int dimensions = 2) {
    Random plan(77, number);
    Sketch sketch{std::vector<Cells>(7), {}, {"figure " + std::to_string(number)}};
    for (std::uint32_t part = 0; part < sketch.parts.size(); ++part) {
        for (int axis = 0; axis < dimensions; ++axis) {
            sketch.parts[part][std::string(1, static_cast<char>('x' + axis))] =
                plan.fraction() + noise * (2 * random.fraction() - 1);
        }
        if (part > 0) sketch.links.push_back({part - 1, part});
    }
    return sketch;
}

inline Sketches figures(std::size_t classes, std::size_t each, Random& random, double noise = 0.03,
                        int dimensions = 2) {
    Sketches sketches;
    for (std::size_t i = 0; i < classes * each; ++i)
        sketches.push_back(figure(i % classes, random, noise, dimensions));
    return sketches;
}

inline std::string class_given(const Model& model, const Sketch& sketch) {
    return model.classes()[model.classify(sketch.pattern(), {.top = 0}).best_class.value()];
}

inline double share_right(const Model& model, const Sketches& sketches) {
    double right = 0;
    for (const Sketch& sketch : sketches)
        right += class_given(model, sketch) == sketch.classes.front() ? 1 : 0;
    return right / static_cast<double>(sketches.size());
}

/// Every number of an answer apart from its mappings.
inline std::vector<double> numbers_of(const Answer& answer) {
    std::vector<double> numbers = answer.probabilities;
    numbers.insert(numbers.end(), {answer.fit, answer.truncated ? 1.0 : 0.0});
    for (const Match& match : answer.matches)
        numbers.insert(numbers.end(),
                       {static_cast<double>(match.index), match.probability, match.similarity});
    return numbers;
}

inline std::vector<double> numbers_for(const Model& model, const Sketch& sketch) {
    return numbers_of(model.classify(sketch.pattern(), {.top = 3}));
}

inline bool is_sound(const Answer& answer) {
    const auto is_share = [](double number) { return number >= 0 && number <= 1 + 1e-12; };
    const auto is_sound_match = [&](const Match& match) {
        return is_share(match.probability) && is_share(match.similarity);
    };
    return std::ranges::all_of(answer.probabilities, is_share) && is_share(answer.fit) &&
           std::abs(std::reduce(answer.probabilities.begin(), answer.probabilities.end()) - 1) < 1e-9 &&
           std::ranges::all_of(answer.matches, is_sound_match);
}

inline std::string bytes_of(const Model& model) {
    std::string bytes;
    model.write([&](std::string_view piece) { bytes += piece; });
    return bytes;
}

}  // namespace claret::test
