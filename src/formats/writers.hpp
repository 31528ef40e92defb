#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "claret/pattern.hpp"
#include "formats/values_by_owner.hpp"

namespace claret {

/// The name under which node-link JSON can hold an attribute: its own, unless the format reserves that.
std::string node_link_name(const std::vector<Attribute>& attributes, const Attribute& attribute,
                           bool of_parts);

/// Collects graphs in memory, because GraphML declares all its keys before the first of them.
class GraphmlWriter {
public:
    /// Throws InputError for text that XML cannot hold, and for more than Claret would read back.
    void add(const Pattern& pattern);
    void finish(const std::function<void(std::string_view)>& write) const;

private:
    /// What it is for, its name, its type, and a number that tells apart the keys for several classes.
    using Key = std::tuple<std::string, std::string, std::string, std::size_t>;

    const std::string& key_id(const char* domain, const std::string& name, const Value& value,
                              std::size_t copy = 0);

    std::map<Key, std::string> key_ids_;
    std::string graphs_;
    std::size_t markup_ = 0;
};

}  // namespace claret
