#include "through_c.hpp"

#include <stdexcept>

namespace merklize::bench {

void require_ok(merklize_status status) {
  if (status != MERKLIZE_OK) throw std::runtime_error(merklize_message());
}

CPlan plan_through_c(const c::Description& described) {
  merklize_plan* plan = nullptr;
  merklize_sizes sizes{};
  require_ok(merklize_plan_create_with(&described.scheme, described.options.get(), described.shape.data(),
                                       described.shape.size(), &plan, &sizes));
  return {{plan, merklize_plan_destroy}, sizes};
}

Bytes take_siblings(merklize_proof* proof) {
  const Owned<merklize_proof> owner(proof, merklize_proof_destroy);
  const void* data = nullptr;
  u64 bytes = 0;
  require_ok(merklize_proof_get(proof, MERKLIZE_SIBLINGS, &data, &bytes));
  return {static_cast<const u8*>(data), static_cast<const u8*>(data) + bytes};
}

merklize_proof* prove_through_c(const c::Description& described, const CPlan& plan, Buffer nodes,
                                Span<const u64> positions, merklize_place place) {
  merklize_proof* proof = nullptr;
  require_ok(merklize_prove(plan.handle.get(), described.sources.data(), c::describe(nodes), positions.data(),
                            positions.size(), 0, place, &proof));
  return proof;
}

ThroughC::ThroughC(const Case& task, const Sources& sources, merklize_place place)
    : described_(task.scheme, sources, task.options), plan_(plan_through_c(described_).handle), place_(place) {
  for (const Batch& batch : task.cut(sources[0])) batches_.emplace_back(c::describe(batch.columns), batch.first_column);
}

void ThroughC::build(Buffer nodes, Buffer room) const {
  if (batches_.empty()) {
    require_ok(merklize_build(plan_.get(), described_.sources.data(), c::describe(nodes), c::describe(room), place_));
    return;
  }
  merklize_batches* made = nullptr;
  u64 state_bytes = 0;
  require_ok(merklize_batches_create(plan_.get(), &made, &state_bytes));
  const Owned<merklize_batches> owner(made, merklize_batches_destroy);
  for (const auto& [columns, first] : batches_)
    require_ok(merklize_batches_absorb(made, &columns, first, 0, c::describe(room), c::describe(nodes), place_));
  require_ok(merklize_batches_build(made, nullptr, 0, c::describe(nodes), place_));
}

void ThroughC::open(Buffer nodes, const Queries& queries, const Openings& openings) const {
  const merklize_opening opening{static_cast<const u64*>(queries.positions.address()),
                                 queries.positions.size(),
                                 queries.tree,
                                 queries.shift,
                                 c::describe(openings.rows),
                                 c::describe(openings.paths),
                                 openings.status.data()};
  require_ok(merklize_open(plan_.get(), described_.sources.data(), c::describe(nodes), &opening, place_));
}

}  // namespace merklize::bench
