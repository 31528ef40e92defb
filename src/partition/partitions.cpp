#include "partition/partitions.hpp"

#include <algorithm>
#include <bit>

#include "support/random.hpp"

namespace claret {
namespace {

// The signatures form an open-addressed hash table that is used in place. A slot holds the high bits of the
// key over the partition's number, or 0 if it is free.
constexpr std::uint64_t partition_bits = (1U << 24U) - 1;

std::uint64_t slot_key(int depth, std::uint64_t signature) {
    return scramble(signature + depth);
}

}  // namespace

void Partitions::put_into(Sections& sections, std::span<const Tree> trees,
                          std::span<const std::vector<std::uint64_t>> signatures,
                          std::size_t matching_trees) {
    std::vector<Node> nodes(1);
    std::vector<std::uint32_t> roots;
    for (const Tree& tree : trees) {
        roots.push_back(nodes.size());
        for (Node node : tree) {
            if (node.kind != Node::leaf) node.child += roots.back();
            nodes.push_back(node);
        }
    }
    sections.put("roots", std::move(roots));
    sections.put("matching trees", std::vector<std::uint32_t>(1, std::min(matching_trees, trees.size())));
    sections.put("nodes", std::move(nodes));
    put_signatures(sections, signatures);
}

void Partitions::put_signatures(Sections& sections, std::span<const std::vector<std::uint64_t>> signatures) {
    std::size_t listed = 0;
    for (const auto& level : signatures) listed += level.size();
    std::vector<std::uint64_t> slots(std::bit_ceil(listed + listed / 2 + 1));
    std::vector<std::uint32_t> starts{static_cast<std::uint32_t>(sections.get<Node>("nodes").size())};
    for (std::size_t depth = 0; depth < signatures.size(); ++depth) {
        std::uint32_t partition = starts.back() + 1;
        for (const std::uint64_t signature : signatures[depth]) {
            const std::uint64_t key = slot_key(static_cast<int>(depth), signature);
            std::size_t slot = key & (slots.size() - 1);
            while (slots[slot] != 0) slot = (slot + 1) & (slots.size() - 1);
            slots[slot] = (key & ~partition_bits) | partition++;
        }
        starts.push_back(partition);
    }
    sections.put("signature starts", std::move(starts));
    sections.put("signature slots", std::move(slots));
}

void Partitions::copy(const Sections& from, Sections& to) {
    for (const char* name : {"nodes", "roots", "matching trees", "signature starts", "signature slots"}) {
        to.put(name, from.get<char>(name).copy());
    }
}

Partitions::Partitions(const Sections& sections, const Columns& columns)
    : stored_nodes_(sections.get<Node>("nodes")),
      stored_slots_(sections.get<std::uint64_t>("signature slots")),
      nodes_(stored_nodes_.all()),
      slots_(stored_slots_.all()),
      roots_(sections.get<std::uint32_t>("roots").copy()),
      signature_starts_(sections.get<std::uint32_t>("signature starts").copy()),
      relations_(nodes_.size()),
      matching_trees_(
          std::min<std::size_t>(sections.get<std::uint32_t>("matching trees").view(0, 1)[0], roots_.size())) {
    stored_slots_.require(
        std::has_single_bit(slots_.size()) && !nodes_.empty() && !signature_starts_.empty() &&
            signature_starts_.front() == nodes_.size() && size() <= partition_bits &&
            std::ranges::adjacent_find(signature_starts_, std::greater_equal()) == signature_starts_.end(),
        "the signature table is inconsistent");
    std::vector<bool> reached(nodes_.size());
    const auto reach = [&](std::size_t node, std::size_t from, int relations) {
        stored_nodes_.require(
            node > from && node < nodes_.size() && !reached[node] && relations <= max_chain_relations,
            "the partitions do not form trees");
        reached[node] = true;
        relations_[node] = relations;
        longest_chain_ = std::max(longest_chain_, relations);
    };
    stored_nodes_.require(std::ranges::is_sorted(roots_), "the trees are out of order");
    for (const std::uint32_t root : roots_) reach(root, 0, 0);
    std::size_t trees_begun = 0;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        const Node& node = nodes_[index];
        stored_nodes_.require(node.kind <= Node::equal &&
                                  node.scope <= std::min<int>(relations_[index], chain_scope) &&
                                  node.column < columns[node.scope].size(),
                              "a partition tests an unknown attribute");
        if (trees_begun < roots_.size() && index == roots_[trees_begun]) ++trees_begun;
        stored_nodes_.require(
            std::size_t{node.child} + (node.kind > Node::extension ? 1 : 0) < end_of_trees(trees_begun),
            "a partition leads outside its tree");
        if (node.kind == Node::leaf) continue;
        reach(node.child, index, relations_[index] + (node.kind == Node::extension ? 1 : 0));
        if (node.kind != Node::extension) reach(std::size_t{node.child} + 1, index, relations_[index]);
    }
}

std::uint32_t Partitions::signature_partition(int depth, std::uint64_t signature) const {
    const std::uint64_t key = slot_key(depth, signature);
    for (std::size_t probe = 0; probe < slots_.size(); ++probe) {
        const std::uint64_t slot = slots_[(key + probe) & (slots_.size() - 1)];
        if (slot == 0) break;
        const std::uint32_t partition = slot & partition_bits;
        if ((slot ^ key) <= partition_bits && partition >= nodes_.size() && partition < size())
            return partition;
    }
    return first_signature(depth);
}

}  // namespace claret
