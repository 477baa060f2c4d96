#include "cpu/sorting.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/engine.hpp"
#include "plan/checks.hpp"
#include "plan/host_rows.hpp"

namespace merklize::cpu {

SortedLeaves sort_leaves_on(detail::Engine& engine, const Scheme& scheme, const Sources& sources) {
  check_scheme(scheme.with_leaves(LeafOrder::by_digest));
  const Plan plan(scheme.with_leaves(LeafOrder::as_given), shape_of(sources), {.top_layer = 0});
  check_build_sources(plan, sources);
  check_host_rows(plan, sources);
  const u64 size = plan.digest_bytes();
  Bytes digests(plan.node_bytes());
  engine.build(plan, sources, digests, {});

  // The first eight bytes nearly always decide, and are at hand.
  struct Entry {
    u64 prefix;
    u64 index;
  };
  std::vector<Entry> entries(plan.leaves());
  for (u64 index = 0; index < entries.size(); ++index) {
    u64 prefix = 0;
    std::memcpy(&prefix, &digests[index * size], sizeof prefix);
    entries[index] = {__builtin_bswap64(prefix), index};
  }
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    const int order = std::memcmp(&digests[a.index * size], &digests[b.index * size], size);
    return order == 0 ? a.index < b.index : order < 0;
  });

  SortedLeaves sorted{std::vector<u64>(entries.size()), Bytes(entries.size() * size)};
  for (u64 position = 0; position < entries.size(); ++position) {
    sorted.indices[position] = entries[position].index;
    std::memcpy(&sorted.digests[position * size], &digests[entries[position].index * size], size);
  }
  return sorted;
}

SortedLeaves sort_leaves(const Scheme& scheme, const Sources& sources, const Options& options) {
  return sort_leaves_on(*make_engine(options), scheme, sources);
}

}  // namespace merklize::cpu
