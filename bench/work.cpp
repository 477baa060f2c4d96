#include "work.hpp"

namespace merklize::bench {
namespace {

u64 count_blocks(const HashInfo& hash, u64 bytes) {
  const u64 blocks =
      hash.pads ? bytes / hash.block_bytes + 1 : std::max<u64>(detail::ceil_div(bytes, hash.block_bytes), 1);
  return blocks + (hash.chunk_bytes > 0 && bytes > 0 ? (bytes - 1) / hash.chunk_bytes : 0);
}

u64 count_leaf_blocks(const HashInfo& hash, const detail::LeafRule& rule, u64 bytes) {
  if (!rule.has_pieces()) return count_blocks(hash, rule.tag_bytes() + bytes);
  const u64 whole = rule.pieces(static_cast<u32>(bytes)) - 1;
  return whole * count_blocks(hash, rule.longest_piece()) + count_blocks(hash, bytes - whole * rule.longest_piece()) +
         count_blocks(hash, (whole + 1) * hash.digest_bytes);
}

}  // namespace

Work work_of(const Case& task) {
  const Plan plan = task.plan();
  const detail::Blueprint& blueprint = blueprint_of(plan);
  const HashInfo& hash = plan.scheme().hash.info();
  const std::vector<u64>& offsets = task.sources[0].row_offsets;
  u64 blocks = 0;
  u64 pairs = 0;
  for (const detail::Step& step : blueprint.steps) {
    u64 bytes = 0;
    for (unsigned i = 0; i < step.matrices; ++i)
      bytes += plan.shape()[blueprint.hashing_order[step.first_matrix + i]].row_bytes;
    const bool is_given = step.children == 0 && (plan.scheme().prehashed || blueprint.has_given_leaves);
    if (bytes > 0 && !is_given && offsets.empty())
      blocks += step.nodes * count_leaf_blocks(hash, blueprint.leaf_rule, bytes);
    if (step.children > 0) pairs += step.children / 2 + (bytes > 0 ? step.nodes : 0);
  }
  for (std::size_t row = 1; row < offsets.size(); ++row) blocks += count_blocks(hash, offsets[row] - offsets[row - 1]);
  u64 shared = 0;
  for (const detail::SharedPrefix& prefix : blueprint.shared_prefixes) {
    blocks -= count_blocks(hash, prefix.bytes - shared) * (plan.leaves() - (plan.leaves() >> prefix.lift));
    shared = prefix.bytes;
  }
  return {static_cast<double>(blocks * plan.trees()), static_cast<double>(pairs * plan.trees())};
}

}  // namespace merklize::bench
