#include "search/database.hpp"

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

Tracer& local_tracer() {
    thread_local Tracer tracer;
    return tracer;
}

ChainsByExtensions chains_by_extensions(std::span<const Count> counts, const Partitions& partitions) {
    ChainsByExtensions chains{};
    for (const Count& count : counts) chains[partitions.extensions(count.partition)] += count.chains;
    return chains;
}

void Database::put_index(Sections& sections, const CountRows& rows, const Partitions& partitions,
                         const Cost& cost) {
    std::vector<double> masses;
    masses.reserve(rows.size());
    for (const auto& row : rows) masses.push_back(cost.mass(chains_by_extensions(row, partitions)));
    sections.put("masses", std::move(masses));
    CountIndex::put_into(sections, rows, partitions.size());
}

Database::Database(const Sections& sections, const Schema& schema, const Partitions& partitions,
                   std::size_t label_count)
    : schema_(schema),
      partitions_(partitions),
      store_(sections),
      index_(sections, size(), partitions.size()),
      masses_(sections.get<double>("masses").view(0, size())),
      labels_(sections.get<std::uint32_t>("labels").view(0, size())),
      remembered_(size()) {
    sections.get<std::uint32_t>("labels").require(std::ranges::max(labels_) < label_count,
                                                  "a pattern has an unknown class");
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
