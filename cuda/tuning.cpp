#include "tuning.hpp"

#include <algorithm>
#include <bit>

#include "jobs.hpp"

namespace merklize::gpu {
namespace {

struct Tiling {
  u32 width;
  unsigned steps;
};

// Chosen with merklize-bench on an H100. A tile's last layer should still give each of its warps a turn, and a
// multiprocessor should have so many tiles that the last to finish costs little.
struct Tuning {
  /// Rows cost more than the memory traffic that fusing them would save, unless they are one block long.
  Tiling rows = {128, 1};
  Tiling short_rows = {512, 3};
  Tiling layers = {256, 3};
  Tiling many_layers = {512, 3};
  /// For a hash whose pair is two blocks, and so outgrows the instruction cache unless warps stay in step.
  Tiling long_pairs = {256, 2};
  /// The nodes for each multiprocessor from which `many_layers` is better.
  u64 many_nodes = 8192;
  /// For a launch that must climb through dropped layers.
  u32 dropping_width = 512;
  /// The same where rows are read a word at a time, and so need the cache that shared memory would take.
  u32 cached_dropping_width = 256;
  /// A layer this small is finished by one block.
  u32 last_block_nodes = 128;
};

constexpr Tuning tuning;

Tiling wide_tiling(const Plan& plan, unsigned first, u64 share) {
  const HashInfo& hash = info(plan.scheme().hash.id);
  if (plan.steps()[first].matrices == 0 && hash.pads && hash.block_bytes <= 2 * hash.digest_bytes)
    return tuning.long_pairs;
  if (plan.steps()[first].matrices == 0) return share >= tuning.many_nodes ? tuning.many_layers : tuning.layers;
  const bool are_short = first == 0 && plan.leaf_bytes() <= hash.block_bytes;
  return are_short && share >= tuning.many_nodes ? tuning.short_rows : tuning.rows;
}

bool needs_cache(const Feed& feed) {
  return std::ranges::any_of(
      feed.segments(), [](const Segment& segment) { return segment.access == Access::line && segment.alignment < 16; });
}

}  // namespace

Pass choose_pass(const Plan& plan, const Feed& feed, unsigned first, unsigned multiprocessors) {
  const std::span<const Step> steps = plan.steps().subspan(first);
  const u64 share = (steps[0].nodes * plan.trees() - 1) / multiprocessors + 1;
  const unsigned to_stored = plan.first_stored_layer() + 1 - std::min(first, plan.first_stored_layer());

  // With at most a tile for each multiprocessor, nothing is gained by stopping short of the tile's root.
  const bool is_narrow = share <= max_summit_width;
  const u64 least_width = steps[0].nodes <= tuning.last_block_nodes ? tuning.last_block_nodes : 32;
  Tiling tiling = is_narrow ? Tiling{static_cast<u32>(std::max(std::bit_ceil(share), least_width)), max_tile_steps}
                            : wide_tiling(plan, first, share);
  if (to_stored > tiling.steps)
    tiling = {needs_cache(feed) ? tuning.cached_dropping_width : tuning.dropping_width, to_stored};
  const u64 width = std::min<u64>(std::max(tiling.width, 1U << (to_stored - 1)), std::bit_ceil(steps[0].nodes));

  Pass pass{first, 1, static_cast<u32>(width)};
  for (; pass.steps < std::min<u64>(tiling.steps, steps.size()) && width >> pass.steps > 0; ++pass.steps) {
    const Step& next = steps[pass.steps];
    // Injected rows get a wide launch of their own.
    if (!next.follows(steps[pass.steps - 1]) || (!is_narrow && pass.steps >= to_stored && next.matrices > 0)) break;
  }
  const bool has_rows =
      std::ranges::any_of(steps.first(pass.steps), [](const Step& step) { return step.matrices > 0; });
  pass.is_summit =
      is_narrow && !has_rows && to_stored == 1 && !plan.scheme().sorts_pairs() && !plan.scheme().rules().tags;
  return pass;
}

}  // namespace merklize::gpu
