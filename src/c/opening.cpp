// Openings, pruned proofs and shards.
#include "c/convert.hpp"
#include "c/place.hpp"
#include "merklize/shard.hpp"

using namespace merklize;
using namespace merklize::c;

namespace {

void open_positions(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                    const Positions& positions, const merklize_opening& asked, merklize_place place) {
  const Sources matrices = to_sources(sources, given(plan, "the plan"));
  const Queries queries{positions, asked.shift, asked.tree};
  const Openings openings{
      to_buffer(asked.rows), to_buffer(asked.paths), {asked.status, asked.status == nullptr ? 0U : 1U}};
  at_place(place,
           [&](const auto& builder) { builder.open(plan->plan, matrices, to_buffer(nodes), queries, openings); });
}

u32 checked_part(u32 part) {
  if (part > MERKLIZE_LEAF_LENGTHS) refuse("a proof has no part ", part);
  return part;
}

}  // namespace

merklize_status merklize_open(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                              const merklize_opening* opening, merklize_place place) {
  return guarded([&] {
    const merklize_opening& asked = given(opening, "the opening");
    open_positions(plan, sources, nodes, {asked.positions, asked.count}, asked, place);
  });
}

merklize_status merklize_open32(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                                const uint32_t* positions, const merklize_opening* opening, merklize_place place) {
  return guarded([&] {
    const merklize_opening& asked = given(opening, "the opening");
    open_positions(plan, sources, nodes, {positions, asked.count}, asked, place);
  });
}

merklize_status merklize_prove(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                               const uint64_t* host_positions, uint64_t count, uint64_t tree, merklize_place place,
                               merklize_proof** proof) {
  return guarded([&] {
    given(proof, "the place for the proof") = nullptr;
    const Sources matrices = to_sources(sources, given(plan, "the plan"));
    const Span<const u64> positions = given(host_positions, count, "the list of positions");
    *proof = to_handle(at_place(place, [&](const auto& builder) {
      return builder.prove(plan->plan, matrices, to_buffer(nodes), positions, tree);
    }));
  });
}

merklize_status merklize_prune(const merklize_plan* plan, const merklize_opening* opening, merklize_proof** proof) {
  return guarded([&] {
    given(proof, "the place for the proof") = nullptr;
    const merklize_opening& shown = given(opening, "the opening");
    if (given(plan, "the plan").row_form.is_ragged)
      refuse("ragged rows need their lengths: call merklize_prune_ragged");
    *proof = to_handle(make_proof(plan->plan, shifted_positions(shown),
                                  to_host_bytes(shown.rows.data, shown.rows.bytes, "the buffer of rows"),
                                  to_host_bytes(shown.paths.data, shown.paths.bytes, "the buffer of paths")));
  });
}

merklize_status merklize_prune_ragged(const merklize_plan* plan, const merklize_opening* opening,
                                      const uint64_t* lengths, merklize_proof** proof) {
  return guarded([&] {
    given(proof, "the place for the proof") = nullptr;
    const merklize_opening& shown = given(opening, "the opening");
    auto leaves = cut_leaves(to_host_bytes(shown.rows.data, shown.rows.bytes, "the buffer of rows"),
                             given(lengths, shown.count, "the list of lengths"));
    if (!leaves) refuse("the lengths do not add up to the ", shown.rows.bytes, " bytes of the rows");
    *proof = to_handle(make_proof(given(plan, "the plan").plan, shifted_positions(shown), std::move(*leaves),
                                  to_host_bytes(shown.paths.data, shown.paths.bytes, "the buffer of paths")));
  });
}

merklize_status merklize_proof_create(merklize_proof** proof) {
  return guarded([&] {
    given(proof, "the place for the proof") = nullptr;
    *proof = new merklize_proof;
  });
}

merklize_status merklize_proof_set(merklize_proof* proof, uint32_t part, const void* data, uint64_t bytes) {
  return guarded([&] {
    const ByteView from = to_host_bytes(data, bytes, "the data");
    given(proof, "the proof").parts[checked_part(part)] = Bytes(from.begin(), from.end());
  });
}

merklize_status merklize_proof_get(const merklize_proof* proof, uint32_t part, const void** data, uint64_t* bytes) {
  return guarded([&] {
    const Bytes& held = given(proof, "the proof").parts[checked_part(part)];
    given(data, "the place for the address") = held.data();
    given(bytes, "the place for the size") = held.size();
  });
}

void merklize_proof_destroy(merklize_proof* proof) { delete proof; }

merklize_status merklize_split(const merklize_scheme* scheme, uint64_t leaves, uint32_t parts, merklize_range* ranges,
                               size_t capacity, size_t* count) {
  return guarded([&] {
    std::vector<merklize_range> all;
    for (u64 part = 0; const auto& share : split(to_scheme(scheme, nullptr), leaves, parts)) {
      for (const LeafRange& range : share) all.push_back({range.first, range.count, part});
      ++part;
    }
    given(count, "the place for the count") = all.size();
    if (all.size() > capacity) refuse("there are ", all.size(), " ranges, and room for ", capacity);
    std::ranges::copy(all, given(ranges, all.size(), "the list of ranges").begin());
  });
}

merklize_status merklize_merge(const merklize_plan* plan, const merklize_shard* shards, size_t count,
                               merklize_buffer root, merklize_proof** proof) {
  return guarded([&] {
    if (proof != nullptr) *proof = nullptr;
    const Plan& whole = given(plan, "the plan").plan;
    std::vector<Shard> all;
    for (const merklize_shard& shard : given(shards, count, "the list of shards")) {
      const ByteView top = given(shard.top, whole.digest_bytes(), "a shard's top");
      std::string why_not;
      all.push_back(
          {whole.scheme(),
           {shard.range.first, shard.range.count},
           {top.begin(), top.end()},
           shard.opening == nullptr ? std::nullopt : to_proof(*shard.opening, whole.scheme().unsealed(), why_not)});
      if (!why_not.empty()) refuse(why_not);
    }
    const Committed merged = merge(whole.scheme(), whole.shape(), all);
    copy_out(merged.commitment.root, root, "the root");
    if (proof != nullptr && merged.proof) *proof = to_handle(*merged.proof);
  });
}
