#include "merklize/shard.hpp"

#include <algorithm>
#include <bit>

#include "core/frontier.hpp"
#include "merklize/error.hpp"

namespace merklize {
namespace {

// With this many shards for each builder, none has over an eighth more than its share.
constexpr u64 shards_per_part = 8;

/// That the shard comes next, after `done` of the tree's leaves.
void check_shard(const Shard& shard, u64 done, const Geometry& geometry) {
  const auto [first, count] = shard.range;
  if (first > done) refuse("no shard holds leaves ", done, " to ", first - 1);
  if (first < done) refuse("two shards hold leaf ", first);
  if (count == 0 || count > geometry.leaves - first) {
    refuse("a shard of ", count, " leaves from leaf ", first, " does not fit in a tree of ", geometry.leaves);
  }
  const unsigned height = ceil_log2(count);
  if (height > 63 || first % (u64{1} << height) != 0 ||
      (!std::has_single_bit(count) && first + count != geometry.leaves)) {
    refuse("the shard of ", count, " leaves from leaf ", first, " is misaligned: it is not a subtree");
  }
  if (shard.ends_short && first + count != geometry.leaves)
    refuse("the input of the shard from leaf ", first, " ends within a leaf, and it is not the last shard");
  if (height > geometry.top) refuse("a shard of ", count, " leaves reaches above the cap");
  if (shard.top.size() != shard.scheme.digest_bytes()) {
    refuse("a shard's top is ", shard.scheme.digest_bytes(), " bytes, not ", shard.top.size());
  }
}

}  // namespace

void check_shard_rules(const Shard& shard, const Scheme& scheme) {
  const auto [first, count] = shard.range;
  if (shard.scheme != scheme) refuse("the shard from leaf ", first, " was built under other rules");
  if (!shard.opening) return;
  if (shard.opening->format != scheme.unsealed().format || shard.opening->hash != scheme.hash.id)
    refuse("the shard from leaf ", first, " was not built under scheme.unsealed(), as its opening shows");
  if (shard.opening->leaf_count != count)
    refuse("the shard from leaf ", first, " is of ", count, " leaves, but its opening is of ",
           shard.opening->leaf_count);
}

std::vector<std::vector<LeafRange>> split(const Scheme& scheme, u64 leaves, unsigned parts) {
  check_splits(scheme);
  if (parts == 0) refuse("a tree cannot be split into no parts");
  const unsigned top = geometry_of(scheme, count_of_leaves(leaves)).top;
  const u64 even_size = std::bit_floor(std::max<u64>(leaves / parts / shards_per_part, 1));
  const u64 size = u64{1} << std::min(ceil_log2(even_size), top);
  const u64 shards = leaves / size + (leaves % size == 0 ? 0 : 1);

  std::vector<std::vector<LeafRange>> ranges(parts);
  u64 next = 0;
  for (unsigned part = 0; part < parts; ++part) {
    for (const u64 end = next + (shards - next + parts - part - 1) / (parts - part); next < end; ++next) {
      ranges[part].push_back({next * size, std::min(size, leaves - next * size)});
    }
  }
  return ranges;
}

Committed merge(const Scheme& scheme, u64 leaves, std::span<const Shard> shards) {
  Frontier frontier(scheme, leaves);
  const Geometry geometry = geometry_of(scheme, count_of_leaves(leaves));
  std::vector<const Shard*> in_order;
  for (const Shard& shard : shards) in_order.push_back(&shard);
  std::ranges::sort(in_order, {}, [](const Shard* shard) { return shard->range.first; });

  u64 done = 0;
  for (const Shard* shard : in_order) {
    check_shard_rules(*shard, scheme);
    check_shard(*shard, done, geometry);
    frontier.add({shard->range, ceil_log2(shard->range.count), shard->top, shard->opening});
    done += shard->range.count;
  }
  if (done < leaves) refuse("no shard holds leaves ", done, " to ", leaves - 1);
  return frontier.finish();
}

}  // namespace merklize
