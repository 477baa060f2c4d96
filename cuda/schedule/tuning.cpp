#include "schedule/tuning.hpp"

#include <algorithm>
#include <bit>

namespace merklize::gpu {
namespace {

using detail::Blueprint;
using detail::Step;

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
  /// A table of addresses is made for each tile, so a wider one spreads its cost.
  Tiling rows_by_table = {256, 1};
  Tiling layers = {256, 3};
  Tiling many_layers = {512, 3};
  /// For a hash with long nodes.
  Tiling long_nodes = {256, 2};
  /// The nodes for each multiprocessor from which `many_layers` is better.
  u64 many_nodes = 8192;
  /// For a launch that must climb through dropped layers.
  u32 dropping_width = 512;
  /// The same where rows are read a word at a time, and so need the cache that shared memory would take.
  u32 cached_dropping_width = 256;
  /// A layer this small is finished by one block.
  u32 last_block_nodes = 128;
  /// With fewer leaves than this for each multiprocessor, a thread each leaves the card idle.
  u64 few_leaves = 248;
  /// Long rows take as few threads as give each multiprocessor this many, since joining subtrees leaves lanes idle.
  u64 long_row_share = 512;
};

constexpr Tuning tuning;

Tiling wide_tiling(const Blueprint& blueprint, const Feed& feed, unsigned first, u64 share, const Target& target) {
  const bool are_many = share >= tuning.many_nodes;
  if (blueprint.steps[first].matrices == 0)
    return target.kernels.has_long_nodes ? tuning.long_nodes : are_many ? tuning.many_layers : tuning.layers;
  if (first == 0 && blueprint.leaf_bytes <= blueprint.hash.info().block_bytes && are_many) return tuning.short_rows;
  return are_many && (first > 0 || feed.form(0) == detail::Form::other) ? tuning.rows_by_table : tuning.rows;
}

bool needs_cache(const Feed& feed) {
  return std::ranges::any_of(
      feed.segments(), [](const detail::Segment& segment) { return segment.access == detail::Access::line && segment.alignment < 16; });
}

}  // namespace

bool shares_long_leaves(const Blueprint& blueprint, const Target& target) {
  return blueprint.has_long_leaves && blueprint.geometry.leaves * blueprint.trees < tuning.few_leaves * target.multiprocessors;
}

u32 threads_for_long_rows(u64 rows, const Target& target) {
  const u64 to_fill = target.multiprocessors * tuning.long_row_share / rows;
  return static_cast<u32>(std::clamp<u64>(std::bit_ceil(to_fill), detail::warp_threads, detail::long_row_threads));
}

Pass choose_pass(const Blueprint& blueprint, const Feed& feed, unsigned first, const Target& target) {
  const auto steps = Span<const Step>(blueprint.steps).subspan(first);
  const u64 share = detail::ceil_div(steps[0].nodes * blueprint.trees, target.multiprocessors);
  const unsigned to_stored = blueprint.first_stored_layer + 1 - std::min(first, blueprint.first_stored_layer);

  // With at most a tile for each multiprocessor, nothing is gained by stopping short of the tile's root.
  const bool is_narrow = share <= detail::max_summit_width;
  const u64 least_width = steps[0].nodes <= tuning.last_block_nodes ? tuning.last_block_nodes : 32;
  Tiling tiling = is_narrow ? Tiling{static_cast<u32>(std::max(std::bit_ceil(share), least_width)), detail::max_tile_steps}
                            : wide_tiling(blueprint, feed, first, share, target);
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
      is_narrow && !has_rows && to_stored == 1 && blueprint.node_rule == detail::NodeRule::ordered;
  return pass;
}

}  // namespace merklize::gpu
