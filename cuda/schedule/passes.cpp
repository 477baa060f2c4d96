#include "schedule/passes.hpp"

#include <algorithm>
#include <bit>

#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::Blueprint;
using detail::Step;

Tiling wide_tiling(const Blueprint& blueprint, const Feed& feed, unsigned first, bool has_rows, const Target& target) {
  const HashInfo& hash = blueprint.hash.info();
  const u64 share = share_of(blueprint, first, target);
  if (!has_rows && target.kernels.has_long_nodes) return tuning.long_nodes;
  if (!has_rows && share * hash.cost >= tuning.many_nodes) return tuning.many_layers;
  if (!has_rows) {
    // Its last layer leaves warps idle, so it takes that only to save a launch before the summit.
    const unsigned wide_layers = ceil_log2(detail::ceil_div(share, detail::max_summit_width));
    return {tuning.layers.width, tuning.layers.steps - (wide_layers == tuning.layers.steps ? 0 : 1)};
  }
  if (feed.first_segment(first).layout == Layout::ragged) {
    const u64 width = std::bit_floor(share / tuning.least_ragged_tiles);
    return {static_cast<u32>(std::clamp<u64>(width, tuning.rows.width,
                                             hash.cost == 1 ? tuning.ragged_width_when_fast : tuning.ragged_width)),
            1};
  }
  if (share < tuning.many_nodes) return tuning.rows;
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

bool has_plain_leaves(const Feed& feed, const Target& target) {
  using detail::Form;
  const Form form = feed.leaf_rule().kind == detail::LeafRule::Kind::whole ? feed.form(0) : Form::other;
  return form == Form::packed_columns || form == Form::even_columns ||
         (form <= Form::even_rows && !target.kernels.has_few_readers);
}

bool shares_long_leaves(const Layers& layers, const Target& target) {
  return layers.blueprint.has_long_leaves && layers.first_placed() == 0 &&
         share_of(layers.blueprint, 0, target) <= tuning.few_long_leaves;
}

u32 threads_for_long_rows(u64 rows, const Target& target) {
  const u64 to_fill = target.multiprocessors * tuning.long_row_threads / rows;
  return static_cast<u32>(std::clamp<u64>(std::bit_ceil(to_fill), detail::warp_threads, detail::long_row_threads));
}

Pass choose_pass(const Layers& layers, const Feed& feed, unsigned first, u64 hashed_ahead, const Target& target) {
  const Blueprint& blueprint = layers.blueprint;
  const auto steps = Span<const Step>(blueprint.steps).subspan(first);
  const u64 share = share_of(blueprint, first, target);
  const unsigned to_placed = layers.first_placed() + 1 - std::min(first, layers.first_placed());
  const auto reads_rows = [&](unsigned step) {
    return steps[step].matrices > 0 && (hashed_ahead >> (first + step) & 1) == 0;
  };

  // With at most a tile for each multiprocessor, nothing is gained by stopping short of the tile's root, unless that
  // leaves each thread several long rows.
  const bool has_long_rows = reads_rows(0) && share > detail::tile_threads &&
                             feed.cost_of_row(first, blueprint.hash.info()) >= tuning.long_row_cost;
  const bool is_narrow = share <= detail::max_summit_width && !has_long_rows;
  const u64 least_width = steps[0].nodes <= tuning.last_block_nodes ? tuning.last_block_nodes : 32;
  Tiling tiling = is_narrow
                      ? Tiling{static_cast<u32>(std::max(std::bit_ceil(share), least_width)), detail::max_tile_steps}
                      : wide_tiling(blueprint, feed, first, reads_rows(0), target);
  if (to_placed > tiling.steps)
    tiling = {needs_cache(feed) ? tuning.cached_dropping_width : tuning.dropping_width, to_placed};
  const u64 width = std::min<u64>(std::max(tiling.width, (1U << to_placed) / 2), std::bit_ceil(steps[0].nodes));

  Pass pass{first, 1, static_cast<u32>(width)};
  for (; pass.steps < std::min<u64>(tiling.steps, steps.size()) && width >> pass.steps > 0; ++pass.steps) {
    // Injected rows get a wide launch of their own.
    if (!steps[pass.steps].follows(steps[pass.steps - 1]) ||
        (!is_narrow && pass.steps >= to_placed && reads_rows(pass.steps)))
      break;
  }
  pass.hashed_ahead = static_cast<u32>(hashed_ahead >> first & ((1U << pass.steps) - 1));
  pass.is_in_stored_order = reads_rows(0) && std::has_single_bit(steps[0].nodes) &&
                            reads_better_reversed(feed.first_segment(first), blueprint.hash.info());
  const bool has_rows =
      std::ranges::any_of(steps.first(pass.steps), [](const Step& step) { return step.matrices > 0; });
  pass.is_summit =
      is_narrow && !has_rows && layers.is_stored(first) && blueprint.node_rule == detail::NodeRule::ordered;
  const bool is_quick_ragged =
      reads_rows(0) && feed.first_segment(first).layout == Layout::ragged && blueprint.hash.info().cost == 1;
  if (width > detail::tile_threads &&
      (is_quick_ragged || (pass.steps > 1 && (is_narrow || width >= tuning.crowded_width))))
    pass.threads = detail::max_tile_threads;
  return pass;
}

}  // namespace merklize::gpu
