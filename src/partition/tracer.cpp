#include "partition/tracer.hpp"

#include <algorithm>
#include <cstring>

#include "simd/kernels.hpp"

namespace claret {
namespace {

/// Enough chains at once to keep the processor busy, and few enough to stay in its cache.
constexpr std::size_t chains_per_pass = 2048;

}  // namespace

void Tracer::trace(const Pattern& pattern, const Schema& schema, const Partitions& partitions, Detail detail,
                   Footprint& footprint) {
    chains_.measure(pattern, schema, partitions.longest_chain());
    footprint.part_count = pattern.part_count();
    footprint.truncated = chains_.truncated();
    footprint.counts.assign(1, {0, 1});
    footprint.ends.assign(detail == with_ends ? 1 : 0, {});
    footprint.pool.clear();
    if (footprint.part_count == 0) return;
    if (tally_.size() < partitions.size() + tally_group) {
        tally_.resize(partitions.size() + tally_group);
        touched_.resize(tally_.size() / tally_group + 8);
    }

    trace_trees(partitions, 0,
                detail == counts_only ? partitions.roots().size() : partitions.matching_trees(), detail,
                footprint);
    if (partitions.signature_depths() == 0) return;
    visit_signatures(pattern.graph(), schema, partitions);
    collect(partitions.first_signature(0), partitions.size(), detail, footprint);
}

void Tracer::complete(const Footprint& traced, const Partitions& partitions, Footprint& whole) {
    const auto signatures =
        std::ranges::lower_bound(traced.counts, partitions.first_signature(0), {}, &Count::partition);
    whole.counts.assign(traced.counts.begin(), signatures);
    if (traced.part_count > 0)
        trace_trees(partitions, partitions.matching_trees(), partitions.roots().size(), counts_only, whole);
    whole.counts.insert(whole.counts.end(), signatures, traced.counts.end());
}

void Tracer::trace_trees(const Partitions& partitions, std::size_t first, std::size_t end, Detail detail,
                         Footprint& footprint) {
    const std::size_t trees_per_pass = 1 + chains_per_pass / chains_.all().size();
    for (; first < end; first += trees_per_pass) {
        const auto roots = partitions.roots().subspan(first, std::min(trees_per_pass, end - first));
        descend(partitions.nodes(), roots);
        collect(roots.front(), partitions.end_of_trees(first + roots.size()), detail, footprint);
    }
}

void Tracer::reserve_visits(std::size_t more) {
    if (visit_count_ + more >= visits_.size()) visits_.resize(2 * (visit_count_ + more) + 1);
}

// All chains go down all trees a step at a time. The steps of a level do not depend on one another and have
// no branch to mispredict, which makes this several times faster than following one chain to its leaf.
void Tracer::descend(std::span<const Node> nodes, std::span<const std::uint32_t> roots) {
    const Chain* chains = chains_.all().data();
    const double* values = chains_.values();
    visit_count_ = 0;
    reserve_visits(roots.size() * chains_.part_count());
    for (const std::uint32_t root : roots) {
        for (std::uint32_t part = 0; part < chains_.part_count(); ++part)
            visits_[visit_count_++] = {part, root};
    }
    for (std::size_t begin = 0; begin < visit_count_;) {
        const std::size_t size = visit_count_ - begin;
        reserve_visits(size);
        if (extending_.size() <= size) extending_.resize(2 * size + 1);
        Visit *next = &visits_[visit_count_], *extending = extending_.data();
        for (const Visit visit : std::span(visits_).subspan(begin, size)) {
            const Node node = nodes[visit.partition];
            __builtin_prefetch(&nodes[node.child]);
            __builtin_prefetch(&nodes[node.child] + 1);
            const bool passes = node.passes(values[chains[visit.chain].row[node.scope] + node.column]);
            *next = {visit.chain, node.child + (passes ? 0U : 1U)};
            next += node.kind >= Node::at_most ? 1 : 0;
            *extending = {visit.chain, node.child};
            extending += node.kind == Node::extension ? 1 : 0;
        }
        begin += size;
        visit_count_ = next - visits_.data();
        for (const Visit visit : std::span(extending_.data(), extending)) {
            const std::uint32_t first = chains[visit.chain].first_extension;
            const std::uint32_t count = chains[visit.chain].end_of_extensions - first;
            reserve_visits(count + 4);
            Visit* longer = &visits_[visit_count_];
            for (std::uint32_t i = 0; i < 4; ++i)
                longer[i] = {first + i, visit.partition};  // spares a branch
            for (std::uint32_t i = 4; i < count; ++i) longer[i] = {first + i, visit.partition};
            visit_count_ += count;
        }
    }
}

void Tracer::visit_signatures(const Graph& graph, const Schema& schema, const Partitions& partitions) {
    const std::size_t parts = chains_.part_count();
    visit_count_ = 0;
    reserve_visits(parts * partitions.signature_depths());
    signatures_.start(graph, chains_, schema);
    for (int depth = 0; depth < partitions.signature_depths(); ++depth) {
        if (depth > 0) signatures_.deepen(graph);
        for (std::uint32_t part = 0; part < parts; ++part) {
            visits_[visit_count_++] = {part,
                                       partitions.signature_partition(depth, signatures_.of_parts()[part])};
        }
    }
}

void Tracer::collect(std::uint32_t first, std::uint32_t end, Detail detail, Footprint& footprint) {
    const std::size_t first_count = footprint.counts.size();
    // Allocated before the tally is touched, so that running out of memory cannot leave it dirty.
    members_.resize(
        std::max(members_.size(), 2 * (std::min<std::size_t>(visit_count_, end - first) + tally_group)));
    std::uint32_t* tally = tally_.data();
    std::uint8_t* touched = touched_.data();
    for (const Visit visit : std::span(visits_.data(), visit_count_)) {
        ++tally[visit.partition];
        touched[visit.partition / tally_group] = 1;
    }
    std::uint32_t *found = members_.data(), *chains = found + members_.size() / 2;
    const std::size_t size =
        drain_tally(tally, touched, first / tally_group, (end - 1) / tally_group + 1, found, chains);
    footprint.counts.resize(first_count + size);
    for (std::size_t i = 0; i < size; ++i) footprint.counts[first_count + i] = {found[i], chains[i]};
    if (detail != with_ends) return;

    footprint.ends.resize(footprint.counts.size());
    slot_of_.resize(tally_.size());
    for (std::size_t slot = first_count; slot < footprint.counts.size(); ++slot)
        slot_of_[footprint.counts[slot].partition] = slot;
    footprint.uses_masks() ? list_ends_as_masks(first_count, footprint)
                           : list_ends_in_pool(first_count, footprint);
}

void Tracer::list_ends_as_masks(std::size_t first_count, Footprint& footprint) {
    const Chain* chains = chains_.all().data();
    Ends* all_ends = footprint.ends.data();
    for (const Visit visit : std::span(visits_.data(), visit_count_)) {
        Ends& ends = all_ends[slot_of_[visit.partition]];
        ends.sources |= std::uint64_t{1} << chains[visit.chain].source;
        ends.targets |= std::uint64_t{1} << chains[visit.chain].target;
    }
    for (std::size_t slot = first_count; slot < footprint.counts.size(); ++slot) {
        const std::uint32_t count = footprint.counts[slot].chains;
        if (count <= Footprint::most_listed_parts) continue;
        Ends& ends = all_ends[slot];
        if (count > Footprint::most_listed_chains ||
            std::max(footprint.size_of(ends.sources), footprint.size_of(ends.targets)) >
                Footprint::most_listed_parts) {
            ends = {};
        }
    }
}

void Tracer::list_ends_in_pool(std::size_t first_count, Footprint& footprint) {
    const auto counts = std::span(footprint.counts).subspan(first_count);
    member_ends_.assign(1, 0);
    for (const Count& count : counts) member_ends_.push_back(member_ends_.back() + count.chains);
    members_.resize(std::max(members_.size(), visit_count_));
    for (const Visit visit : std::span(visits_.data(), visit_count_)) {
        members_[member_ends_[slot_of_[visit.partition] - first_count]++] = visit.chain;
    }
    std::vector<std::uint32_t>& pool = footprint.pool;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts[i].chains > Footprint::most_listed_chains) continue;
        const auto list = [&](std::uint32_t Chain::* end) -> PartSet {
            const std::size_t start = pool.size();
            for (std::uint32_t member = member_ends_[i] - counts[i].chains; member < member_ends_[i];
                 ++member) {
                pool.push_back(chains_.all()[members_[member]].*end);
            }
            std::sort(pool.begin() + start, pool.end());
            pool.erase(std::unique(pool.begin() + start, pool.end()), pool.end());
            if (pool.size() - start > Footprint::most_listed_parts) pool.resize(start);
            return pool.size() == start ? 0 : start << 8U | (pool.size() - start);
        };
        const Ends ends{list(&Chain::source), list(&Chain::target)};
        if (ends.sources != 0 && ends.targets != 0) footprint.ends[first_count + i] = ends;
    }
}

Tracer& local_tracer() {
    thread_local Tracer tracer;
    return tracer;
}

std::vector<Count> counts_of(const Pattern& pattern, const Schema& schema, const Partitions& partitions,
                             Tracer::Detail detail) {
    thread_local Footprint footprint;
    local_tracer().trace(pattern, schema, partitions, detail, footprint);
    return footprint.counts;
}

}  // namespace claret
