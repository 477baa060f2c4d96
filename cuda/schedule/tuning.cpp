#include "schedule/tuning.hpp"

#include <algorithm>
#include <bit>

#include "schedule/rows.hpp"

namespace merklize::gpu {
namespace {

using detail::Blueprint;
using detail::ceil_div;
using detail::Step;

struct Tiling {
  u32 width;
  unsigned steps;
};

// Chosen with merklize-bench on an H100. A tile's last layer should still give each of its warps a turn, and a
// multiprocessor should have so many tiles that the last to finish costs little. A share is a count for each
// multiprocessor.
struct Tuning {
  /// Rows cost more than the memory traffic that fusing them would save, unless they are one block long.
  Tiling rows = {128, 1};
  Tiling short_rows = {512, 3};
  /// A dearer hash's leaf and node do not fit in the instruction cache together.
  unsigned most_cost_fused = 8;
  /// A table of addresses is made for each tile, so a wider one spreads its cost.
  Tiling rows_by_table = {256, 1};
  /// A wider tile of ragged rows has more of each length.
  Tiling ragged_rows = {512, 1};
  Tiling layers = {256, 3};
  Tiling many_layers = {512, 3};
  /// For a hash with long nodes.
  Tiling long_nodes = {256, 2};
  /// The share of nodes from which the wider tilings are better.
  u64 many_nodes = 8192;
  /// For a launch that must climb through dropped layers.
  u32 dropping_width = 512;
  /// The same where rows are read a word at a time, and so need the cache that shared memory would take.
  u32 cached_dropping_width = 256;
  /// From this width, a tile that keeps its nodes in shared memory takes the most threads.
  u32 crowded_width = 1024;
  /// A layer this small is finished by one block.
  u32 last_block_nodes = 128;
  /// Bit-reversed rows this long are read in the leaves' order. A hash as fast as memory needs longer ones.
  u32 long_line_bytes = 128;
  u32 long_line_bytes_when_fast = 512;

  /// Rows are hashed ahead if a layer's share of them is less than this, and each takes this many compressions' time.
  u64 few_rows = 1024;
  u64 least_cost_ahead = 4;
  /// Chunks of one row go to several threads even up to this share.
  u64 few_chunked_rows = 4096;
  /// With a smaller share of long leaves, a thread each leaves the card idle.
  u64 few_long_leaves = 248;
  /// Long rows take as few threads as give this share, since joining subtrees leaves lanes idle.
  u64 long_row_threads = 512;
};

constexpr Tuning tuning;

u64 share_of(const Blueprint& blueprint, unsigned layer, const Target& target) {
  return ceil_div(blueprint.steps[layer].nodes * blueprint.trees, target.multiprocessors);
}

/// In BLAKE3 compressions.
u64 cost_of_row(const Blueprint& blueprint, const Feed& feed, unsigned layer) {
  const HashInfo& hash = blueprint.hash.info();
  const detail::Segment& first = feed.first_segment(layer);
  const u64 bytes = first.layout == Layout::ragged ? first.extent / first.leaves : feed.message_bytes(layer);
  return ceil_div(bytes, hash.block_bytes) * hash.cost;
}

Tiling wide_tiling(const Blueprint& blueprint, const Feed& feed, unsigned first, bool has_rows, const Target& target) {
  const bool are_many = share_of(blueprint, first, target) >= tuning.many_nodes;
  if (!has_rows)
    return target.kernels.has_long_nodes ? tuning.long_nodes : are_many ? tuning.many_layers : tuning.layers;
  if (!are_many) return tuning.rows;
  const HashInfo& hash = blueprint.hash.info();
  if (feed.first_segment(first).layout == Layout::ragged) return tuning.ragged_rows;
  if (first == 0 && blueprint.leaf_bytes <= hash.block_bytes && hash.cost <= tuning.most_cost_fused)
    return tuning.short_rows;
  return first > 0 || feed.form(0) == detail::Form::other ? tuning.rows_by_table : tuning.rows;
}

bool reads_better_reversed(const detail::Segment& segment, const HashInfo& hash) {
  const u32 long_bytes = hash.cost == 1 ? tuning.long_line_bytes_when_fast : tuning.long_line_bytes;
  return segment.is_bit_reversed && (segment.access != detail::Access::line || segment.run_bytes < long_bytes);
}

bool needs_cache(const Feed& feed) {
  return std::ranges::any_of(feed.segments(), [](const detail::Segment& segment) {
    return segment.access == detail::Access::line && segment.alignment < 16;
  });
}

}  // namespace

bool shares_long_leaves(const Blueprint& blueprint, const Target& target) {
  return blueprint.has_long_leaves && (blueprint.first_stored_layer == 0 || blueprint.has_scratch_leaves) &&
         share_of(blueprint, 0, target) <= tuning.few_long_leaves;
}

u32 threads_for_long_rows(u64 rows, const Target& target) {
  const u64 to_fill = target.multiprocessors * tuning.long_row_threads / rows;
  return static_cast<u32>(std::clamp<u64>(std::bit_ceil(to_fill), detail::warp_threads, detail::long_row_threads));
}

u64 choose_layers_ahead(const Blueprint& blueprint, const Feed& feed, const Target& target) {
  if (feed.leaf_rule().kind != detail::LeafRule::Kind::whole || !blueprint.shared_prefixes.empty()) return 0;
  const u32 chunk_bytes = blueprint.hash.info().chunk_bytes;
  u64 chosen = 0;
  for (unsigned layer = 0;
       layer < blueprint.steps.size() && std::cmp_less(std::popcount(chosen), detail::max_layers_ahead); ++layer) {
    const bool has_room = blueprint.steps[layer].output || (layer == 0 && blueprint.has_scratch_leaves);
    if (feed.message(layer).segments == 0 || !has_room || !has_words(feed, layer)) continue;
    const bool has_chunks = chunk_bytes > 0 && feed.message_bytes(layer) > chunk_bytes;
    const bool are_few = share_of(blueprint, layer, target) <
                         (has_chunks || !blueprint.steps[layer].output ? tuning.few_chunked_rows : tuning.few_rows);
    // Once there is such a launch, it costs nothing to add a layer.
    const bool are_long = chosen != 0 || cost_of_row(blueprint, feed, layer) >=
                                             std::max<u64>(tuning.least_cost_ahead, 2 * blueprint.hash.info().cost);
    if (are_few && are_long) chosen |= u64{1} << layer;
  }
  return chosen;
}

void share_rows(detail::AheadLayer& layer, const Blueprint& blueprint, const Feed& feed, unsigned number,
                const Target& target) {
  const u32 chunk_bytes = blueprint.hash.info().chunk_bytes;
  layer.chunks = chunk_bytes == 0 ? 1 : ceil_div(feed.message_bytes(number), chunk_bytes);
  u32 sharers = std::min(std::bit_ceil(layer.chunks), detail::tile_threads / detail::warp_threads);
  const Span<const detail::Segment> segments(&feed.first_segment(number), layer.message.segments);
  if (target.kernels.has_team_leaves && share_of(blueprint, number, target) <= detail::team_nodes &&
      std::ranges::all_of(segments, [](const detail::Segment& segment) { return segment.encoding == Encoding::raw; })) {
    sharers = target.kernels.team_threads;
  }
  layer.rows_per_block = detail::tile_threads / sharers;
}

Pass choose_pass(const Blueprint& blueprint, const Feed& feed, unsigned first, u64 hashed_ahead, const Target& target) {
  const auto steps = Span<const Step>(blueprint.steps).subspan(first);
  const u64 share = share_of(blueprint, first, target);
  const unsigned to_stored = blueprint.first_stored_layer + 1 - std::min(first, blueprint.first_stored_layer);
  const auto reads_rows = [&](unsigned step) {
    return steps[step].matrices > 0 && (hashed_ahead >> (first + step) & 1) == 0;
  };

  // With at most a tile for each multiprocessor, nothing is gained by stopping short of the tile's root, unless that
  // leaves each thread several long rows.
  const bool has_long_rows =
      reads_rows(0) && share > detail::tile_threads && cost_of_row(blueprint, feed, first) >= tuning.least_cost_ahead;
  const bool is_narrow = share <= detail::max_summit_width && !has_long_rows;
  const u64 least_width = steps[0].nodes <= tuning.last_block_nodes ? tuning.last_block_nodes : 32;
  Tiling tiling = is_narrow
                      ? Tiling{static_cast<u32>(std::max(std::bit_ceil(share), least_width)), detail::max_tile_steps}
                      : wide_tiling(blueprint, feed, first, reads_rows(0), target);
  if (to_stored > tiling.steps)
    tiling = {needs_cache(feed) ? tuning.cached_dropping_width : tuning.dropping_width, to_stored};
  const u64 width = std::min<u64>(std::max(tiling.width, 1U << (to_stored - 1)), std::bit_ceil(steps[0].nodes));

  Pass pass{first, 1, static_cast<u32>(width)};
  for (; pass.steps < std::min<u64>(tiling.steps, steps.size()) && width >> pass.steps > 0; ++pass.steps) {
    // Injected rows get a wide launch of their own.
    if (!steps[pass.steps].follows(steps[pass.steps - 1]) ||
        (!is_narrow && pass.steps >= to_stored && reads_rows(pass.steps)))
      break;
  }
  pass.is_in_stored_order = reads_rows(0) && std::has_single_bit(steps[0].nodes) &&
                            reads_better_reversed(feed.first_segment(first), blueprint.hash.info());
  const bool has_rows =
      std::ranges::any_of(steps.first(pass.steps), [](const Step& step) { return step.matrices > 0; });
  pass.is_summit = is_narrow && !has_rows && to_stored == 1 && blueprint.node_rule == detail::NodeRule::ordered;
  if (pass.steps > 1 && (width >= tuning.crowded_width || (is_narrow && width > detail::tile_threads)))
    pass.threads = detail::max_tile_threads;
  return pass;
}

}  // namespace merklize::gpu
