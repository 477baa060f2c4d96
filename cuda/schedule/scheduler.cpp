#include "schedule/scheduler.hpp"

#include <algorithm>
#include <bit>

#include "plan/blueprint.hpp"
#include "schedule/rows.hpp"
#include "schedule/side_by_side.hpp"

namespace merklize::gpu {
namespace {

using detail::AnyRows;
using detail::Blueprint;
using detail::ceil_div;
using detail::Kernel;
using detail::Segment;

Grid thread_each(u64 items, u64 trees = 1) {
  return {ceil_div(items, detail::tile_threads), trees, detail::tile_threads};
}

}  // namespace

void Scheduler::build(const Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch) {
  const PrefixPasses prefixes = prefix_passes(blueprint, scratch);
  for (const detail::AbsorbJob& job : prefixes.passes) absorb(feed, job);
  const Layers layers{blueprint, nodes, scratch};
  const u64 ahead = hash_ahead(layers, feed);
  auto [layer, input] = blueprint.steps.empty() ? Start{} : take_leaves(layers, feed, ahead % 2 == 1);
  while (layer < blueprint.steps.size()) {
    const Pass pass = choose_pass(layers, feed, layer, ahead, target_);
    if (layer > layers.first_placed()) input = layers.input(layer);
    if (pass.is_summit) {
      launch_summit(describe_summit(layers, pass, input));
    } else {
      launch_tiles(feed, pass, describe_pass(layers, pass, input), prefixes.resumed);
    }
    layer += pass.steps;
  }
  if (!blueprint.is_sealed) return;
  const detail::SealJob seal{nodes + blueprint.tree_bytes - blueprint.digest_bytes, blueprint.tree_bytes,
                             blueprint.trees, blueprint.geometry.leaves, blueprint.seals_count};
  launches_.launch(Kernel::seal, thread_each(seal.trees), &seal, nullptr);
}

u64 Scheduler::hash_ahead(const Layers& layers, const Feed& feed) {
  u64 hashed = 0;
  for (const RowsLaunch& launch : plan_side_by_side(layers, feed, target_)) {
    detail::Segments segments;
    std::ranges::copy(feed.segments(), &segments[0]);
    std::visit([&](const auto& job) { launches_.launch(job.kernel(), launch.grid, &job, &segments); }, launch.job);
    hashed |= launch.layers;
  }
  return hashed;
}

Scheduler::Start Scheduler::take_leaves(const Layers& layers, const Feed& feed, bool are_hashed) {
  const Blueprint& blueprint = layers.blueprint;
  const bool are_long = !are_hashed && shares_long_leaves(layers, target_);
  if (are_hashed || are_long || blueprint.has_given_leaves) {
    const unsigned placed = layers.first_placed();
    const LayerMemory leaves = layers.output(placed);
    const detail::RowsJob job{blueprint.geometry.leaves, blueprint.trees, leaves.start, blueprint.digest_bytes,
                              static_cast<u64>(leaves.tree_stride)};
    if (placed == 0 && blueprint.geometry.is_padded(0)) {
      // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): that layer has a place
      launches_.clear(job.output + job.count * job.output_bytes, job.output_bytes, job.trees, job.tree_stride);
    }
    if (are_long) launch_long_rows(feed, blueprint.hash.info().chunk_bytes, job);
    return {placed + 1, {leaves.start, leaves.tree_stride}};
  }
  const Segment* packed = feed.packed_digests();
  if (layers.is_stored(0) || packed == nullptr || packed->alignment < detail::digest_unit(blueprint.digest_bytes))
    return {};
  return {1, {packed->data, packed->tree_stride}};
}

void Scheduler::launch_summit(const detail::SummitJob& job) {
  // The block has a thread for each node of its first layer, and a team for each of the first that teams take.
  const u32 team = target_.kernels.team_threads;
  const u32 threads = std::max({job.width, detail::warp_threads, std::min(job.width, detail::team_nodes(team)) * team});
  launches_.launch(Kernel::summit, {ceil_div(job.children, 2 * job.width), job.trees, threads}, &job, nullptr);
}

void Scheduler::launch_tiles(const Feed& feed, const Pass& pass, const TileLaunch& tiles,
                             const detail::Resumed& resumed) {
  unsigned layers_with_rows = 0;
  const Segment* first = nullptr;
  for (unsigned layer = pass.first + pass.steps; layer-- > pass.first;) {
    if (feed.message(layer).segments == 0 || pass.was_hashed_ahead(layer - pass.first)) continue;
    ++layers_with_rows;
    first = &feed.first_segment(layer);
  }
  const bool injects = pass.hashed_ahead != 0;
  if (first == nullptr && !(injects && target_.kernels.has_few_readers)) {
    const char no_rows = 0;
    launches_.launch(injects ? Kernel::injecting_tiles : Kernel::digest_tiles, tiles.grid(), &tiles.job, &no_rows);
    return;
  }
  if (pass.first == 0 && layers_with_rows == 1 && !injects && has_plain_leaves(feed, target_)) {
    const detail::PlainRows rows{first->data,        first->leaf_stride, first->column_stride,
                                 first->tree_stride, first->run_bytes,   first->alignment};
    launches_.launch(first->is_plain_line() ? Kernel::row_tiles : Kernel::column_tiles, tiles.grid(), &tiles.job,
                     &rows);
    return;
  }
  AnyRows rows = any_rows(feed, pass.first, pass.steps, pass.hashed_ahead);
  rows.resumed = resumed;
  if (pass.is_in_stored_order) rows.walk = detail::Walk::bit_reversed;
  launch_with_any_rows(tiles, rows);
}

void Scheduler::launch_with_any_rows(const TileLaunch& tiles, AnyRows& rows) {
  Grid grid = tiles.grid();
  const bool by_words = lay_out_words(rows, grid);
  const bool has_ragged_rows = rows.messages[0].segments > 0 && rows.segments[0].layout == Layout::ragged;
  if (has_ragged_rows && rows.walk == detail::Walk::in_order) order_by_length(rows, grid, tiles.job.width);
  Kernel kernel = by_words ? Kernel::word_tiles : Kernel::any_tiles;
  if (rows.rule.has_pieces()) {
    kernel = by_words ? Kernel::word_piece_tiles : Kernel::any_piece_tiles;
  } else if (!by_words && !target_.kernels.has_few_readers && has_only_lines(rows, tiles.job)) {
    kernel = Kernel::line_tiles;
  }
  launches_.launch(kernel, grid, &tiles.job, &rows);
}

void Scheduler::launch_long_rows(const Feed& feed, u32 chunk_bytes, detail::RowsJob job) {
  const u32 threads = threads_for_long_rows(job.count * job.trees, target_);
  job.span_bytes = std::max(std::bit_ceil(ceil_div(feed.message_bytes(0), threads)), chunk_bytes);
  const AnyRows rows = any_rows(feed);
  launches_.launch(Kernel::long_rows, {job.count, job.trees, threads}, &job, &rows);
}

void Scheduler::absorb(const Feed& feed, const detail::AbsorbJob& job) {
  AnyRows rows = any_rows(feed);
  Grid grid = thread_each(job.count, job.trees);
  const bool by_words = !target_.kernels.has_few_readers && rows.rule.tag_bytes() == 0 && lay_out_words(rows, grid);
  const Kernel kernel = by_words ? Kernel::absorb_words : Kernel::absorb_any;
  launches_.launch(kernel, grid, &job, &rows);
}

void Scheduler::extend(const Blueprint& blueprint, const Feed& feed, u8* output, u64 output_bytes) {
  const detail::RowsJob job{.count = blueprint.geometry.leaves, .output = output, .output_bytes = output_bytes};
  if (shares_long_leaves({blueprint}, target_)) {
    launch_long_rows(feed, blueprint.hash.info().chunk_bytes, job);
    return;
  }
  const AnyRows rows = any_rows(feed);
  launches_.launch(Kernel::extend_rows, thread_each(job.count), &job, &rows);
}

void Scheduler::hash_pairs(u32 digest_bytes, const u8* children, u8* output, u64 parents) {
  const Blueprint one_layer{.hash = {},
                            .digest_bytes = digest_bytes,
                            .steps = {{.input = {}, .output = 0, .children = 2 * parents, .nodes = parents}}};
  const Pass pass{0, 1, detail::tile_threads};
  launch_tiles(Feed(), pass, describe_pass({one_layer, output}, pass, {children}));
}

void Scheduler::hash_subtree(const Feed& feed, u32 chunk_bytes, u64 first_chunk, u8* chain) {
  launch_long_rows(feed, chunk_bytes, {.count = 1, .output = chain, .is_subtree = true, .first_chunk = first_chunk});
}

void Scheduler::recompute_dropped(const Blueprint& blueprint, const Feed& feed, const Queries& queries, u8* paths) {
  const unsigned dropped = blueprint.first_stored_layer;
  TileLaunch tiles = describe_pass({blueprint}, {0, dropped, 1U << dropped}, {});
  tiles.tiles = queries.positions.size();
  tiles.job.first_tree = static_cast<u32>(queries.tree);
  tiles.job.end_tree = tiles.job.first_tree + 1;
  AnyRows rows = any_rows(feed, 0, dropped);
  rows.walk = detail::Walk::queries;
  rows.queries = queries;
  rows.paths = paths;
  rows.path_bytes = u64{blueprint.geometry.top} * blueprint.digest_bytes;
  launch_with_any_rows(tiles, rows);
}

}  // namespace merklize::gpu
