#include "search/database.hpp"

#include "support/parallel.hpp"

namespace claret {
namespace {

constexpr std::size_t most_remembered_bytes = std::size_t{256} << 20U;

std::size_t rough_size(const Traced& traced) {
    return traced.footprint.counts.size() * (sizeof(Count) + sizeof(Ends)) +
           traced.footprint.pool.size() * 4 +
           traced.pattern.part_count() * (100 + 48 * traced.pattern.part_attributes().size()) +
           traced.pattern.relations().size() * (50 + 48 * traced.pattern.relation_attributes().size());
}

}  // namespace

void Database::put_index(Sections& sections, const CountsOf& counts_of, const Partitions& partitions,
                         const Cost& cost, const Progress& progress) {
    const std::size_t size = PatternStore(sections).size();
    if (size > most_exactly_searched) {
        return sections.put("masses",
                            SketchIndex::put_into(sections, size, counts_of, partitions, cost, progress));
    }
    CountRows rows(size);
    std::vector<double> masses(size);
    const auto count = [&](std::size_t i) {
        masses[i] = cost.mass(chains_by_extensions(rows[i] = counts_of(i), partitions));
    };
    parallel_each(size, count, progress, "indexing");
    sections.put("masses", std::move(masses));
    CountIndex::put_into(sections, rows, partitions.size());
}

Database::Database(const Sections& sections, const Schema& schema, const Partitions& partitions,
                   std::size_t label_count)
    : schema_(schema),
      partitions_(partitions),
      store_(sections),
      sections_(sections),
      masses_(sections.get<double>("masses").view(0, size())),
      labels_(sections.get<std::uint32_t>("labels").view(0, size())),
      remembered_(size()) {
    sections.get<std::uint32_t>("labels").require(std::ranges::max(labels_) < label_count,
                                                  "a pattern has an unknown class");
    sections.get<double>("masses").require(
        std::ranges::all_of(masses_, [](double mass) { return mass >= 1 && mass < 0x1p64; }),
        "a pattern has an impossible size");
    if (SketchIndex::is_in(sections)) {
        sketches_.emplace(sections_, size(), partitions);
    } else {
        index_.emplace(sections_, size(), partitions.size());
    }
}

void Database::overlaps(std::span<const Count> counts, const Cost& cost, bool everyone,
                        std::vector<Overlap>& found) const {
    if (sketches_) sketches_->overlaps(counts, cost, everyone, found);
    if (!index_) return;
    thread_local std::array<std::vector<Count>, max_chain_relations> by_extensions;
    thread_local std::vector<std::uint32_t> shared;
    for (auto& some : by_extensions) some.clear();
    for (const Count& count : counts) by_extensions[partitions_.extensions(count.partition)].push_back(count);
    found.resize(size());
    for (std::uint32_t pattern = 0; pattern < found.size(); ++pattern) found[pattern] = {pattern, 0};
    for (int extensions = 0; extensions < max_chain_relations; ++extensions) {
        if (by_extensions[extensions].empty()) continue;
        index_->shared_chains(by_extensions[extensions], shared);
        const double weight = 1 / cost.branching(extensions);
        for (Overlap& overlap : found) overlap.shared_mass += shared[overlap.pattern] * weight;
    }
}

std::shared_ptr<const Traced> Database::traced(std::size_t index) const {
    Remembered& remembered = remembered_[index];
    if (remembered.ready.load(std::memory_order_acquire)) return remembered.traced;

    thread_local Footprint roomy;  // a copy of it has no spare capacity
    const auto traced = std::make_shared<Traced>();
    traced->pattern = store_.pattern(index);
    local_tracer().trace(traced->pattern, schema_, partitions_, Tracer::with_ends, roomy);
    traced->footprint = roomy;
    traced->outline.draw(traced->pattern, local_tracer().chains(), schema_);

    const std::scoped_lock lock(remembering_);
    if (!remembered.traced && remembered_bytes_ + rough_size(*traced) <= most_remembered_bytes) {
        remembered_bytes_ += rough_size(*traced);
        remembered.traced = traced;
        remembered.ready.store(true, std::memory_order_release);
    }
    return traced;
}

}  // namespace claret
