#include "schedule/scheduler.hpp"

#include <algorithm>
#include <bit>

#include "plan/blueprint.hpp"
#include "schedule/rows.hpp"

namespace merklize::gpu {
namespace {

using detail::AnyRows;
using detail::Blueprint;
using detail::ceil_div;
using detail::Form;
using detail::Kernel;
using detail::Segment;

Grid thread_each(u64 items, u64 trees = 1) {
  return {ceil_div(items, detail::tile_threads), trees, detail::tile_threads};
}

}  // namespace

void Scheduler::build(const Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch) {
  const PrefixPasses prefixes = prefix_passes(blueprint, scratch);
  for (const detail::AbsorbJob& job : prefixes.passes) absorb(feed, job);
  const u64 ahead = choose_layers_ahead(blueprint, feed, target_);
  if (ahead != 0) hash_ahead(blueprint, feed, ahead, nodes, scratch);
  const LayerMemory leaves =
      blueprint.steps.empty() ? LayerMemory{} : take_leaves(blueprint, feed, ahead % 2 == 1, nodes, scratch);
  for (unsigned layer = leaves.start == nullptr ? 0 : 1; layer < blueprint.steps.size();) {
    const Pass pass = choose_pass(blueprint, feed, layer, ahead, target_);
    const std::optional<u64>& below = blueprint.steps[layer].input;
    const LayerMemory input =
        below ? LayerMemory{nodes + *below * blueprint.digest_bytes, static_cast<i64>(blueprint.tree_bytes)} : leaves;
    if (pass.is_summit) {
      launch_summit(describe_summit(blueprint, pass, input, nodes));
    } else {
      launch_tiles(feed, pass, describe_pass(blueprint, pass, input, nodes), prefixes.resumed, ahead);
    }
    layer += pass.steps;
  }
  if (!blueprint.is_sealed) return;
  const detail::SealJob seal{nodes + blueprint.tree_bytes - blueprint.digest_bytes, blueprint.tree_bytes,
                             blueprint.trees, blueprint.geometry.leaves, blueprint.seals_count};
  launches_.launch(Kernel::seal, thread_each(seal.trees), &seal, nullptr);
}

void Scheduler::hash_ahead(const Blueprint& blueprint, const Feed& feed, u64 layers, u8* nodes, u8* scratch) {
  // The longest rows go first, so that the launch does not end by waiting for them.
  std::vector<unsigned> numbers;
  for (; layers != 0; layers &= layers - 1) numbers.push_back(static_cast<unsigned>(std::countr_zero(layers)));
  std::ranges::sort(numbers, std::greater(), [&](unsigned number) { return feed.message_bytes(number); });

  AnyRows rows = any_rows(feed, 0, 0);
  detail::AheadJob job{.trees = blueprint.trees, .layers = {}};
  Grid grid{0, blueprint.trees, detail::tile_threads};
  for (unsigned i = 0; i < numbers.size(); ++i) {
    const detail::Step& step = blueprint.steps[numbers[i]];
    detail::AheadLayer& layer = job.layers[i];
    layer.message = feed.message(numbers[i]);
    layer.output = step.output ? nodes + *step.output * blueprint.digest_bytes : scratch;
    layer.tree_stride = step.output ? blueprint.tree_bytes : blueprint.tree_scratch_bytes;
    layer.count = static_cast<u32>(step.nodes);
    share_rows(layer, blueprint, feed, numbers[i], target_);
    layer.end_block = static_cast<u32>(grid.blocks += ceil_div(layer.count, layer.rows_per_block));
    const u32 table_bytes = lay_out_message(rows, layer.message, 0) * sizeof(u64);
    grid.shared_bytes = std::max(grid.shared_bytes, chain_bytes_of(layer) + table_bytes);
  }
  launches_.launch(Kernel::rows_ahead, grid, &job, &rows);
}

LayerMemory Scheduler::take_leaves(const Blueprint& blueprint, const Feed& feed, bool are_hashed, u8* nodes,
                                   u8* scratch) {
  const bool is_stored = blueprint.first_stored_layer == 0;
  const bool are_long = shares_long_leaves(blueprint, target_);
  if (are_hashed || are_long || blueprint.has_given_leaves) {
    const detail::RowsJob job{blueprint.geometry.leaves, blueprint.trees, is_stored ? nodes : scratch,
                              blueprint.digest_bytes, is_stored ? blueprint.tree_bytes : blueprint.tree_scratch_bytes};
    if (blueprint.geometry.is_padded(0))
      launches_.clear(job.output + job.count * job.output_bytes, job.output_bytes, job.trees, job.tree_stride);
    if (are_long) launch_long_rows(feed, blueprint.hash.info().chunk_bytes, job);
    return {job.output, static_cast<i64>(job.tree_stride)};
  }
  const Segment* packed = feed.packed_digests();
  if (is_stored || packed == nullptr || packed->alignment < detail::digest_unit(blueprint.digest_bytes)) return {};
  return {packed->data, packed->tree_stride};
}

void Scheduler::launch_summit(const detail::SummitJob& job) {
  // The block has a thread for each node of its first layer, and a team for each of the first that teams take.
  const u32 team = target_.kernels.team_threads;
  const u32 threads = std::max({job.width, detail::warp_threads, std::min(job.width / 2, detail::team_nodes) * team});
  launches_.launch(Kernel::summit, {ceil_div(job.children, 2 * job.width), job.trees, threads}, &job, nullptr);
}

void Scheduler::launch_tiles(const Feed& feed, const Pass& pass, const TileLaunch& tiles,
                             const detail::Resumed& resumed, u64 hashed_ahead) {
  unsigned layers_with_rows = 0;
  const Segment* first = nullptr;
  for (unsigned layer = pass.first + pass.steps; layer-- > pass.first;) {
    if (feed.message(layer).segments == 0) continue;
    ++layers_with_rows;
    first = &feed.first_segment(layer);
  }
  if (first == nullptr) {
    const char no_rows = 0;
    launches_.launch(Kernel::digest_tiles, tiles.grid(), &tiles.job, &no_rows);
    return;
  }
  const bool has_only_leaves = pass.first == 0 && layers_with_rows == 1;
  const Form form =
      has_only_leaves && feed.leaf_rule().kind == detail::LeafRule::Kind::whole ? feed.form(0) : Form::other;
  if (form == Form::packed_columns || form == Form::even_columns ||
      (form <= Form::even_rows && !target_.kernels.has_few_readers)) {
    const detail::PlainRows rows{first->data,        first->leaf_stride, first->column_stride,
                                 first->tree_stride, first->run_bytes,   first->alignment};
    launches_.launch(first->is_plain_line() ? Kernel::row_tiles : Kernel::column_tiles, tiles.grid(), &tiles.job,
                     &rows);
    return;
  }
  AnyRows rows = any_rows(feed, pass.first, pass.steps, hashed_ahead);
  rows.resumed = resumed;
  if (pass.is_in_stored_order) rows.walk = detail::Walk::bit_reversed;
  launch_with_any_rows(tiles, rows);
}

void Scheduler::launch_with_any_rows(const TileLaunch& tiles, AnyRows& rows) {
  Grid grid = tiles.grid();
  const bool by_words = lay_out_words(rows, grid);
  const bool has_ragged_rows = rows.messages[0].segments > 0 && rows.segments[0].layout == Layout::ragged;
  if (has_ragged_rows && rows.walk == detail::Walk::in_order) order_by_length(rows, grid, tiles.job.width);
  const Kernel kernel = rows.rule.has_pieces() ? (by_words ? Kernel::word_piece_tiles : Kernel::any_piece_tiles)
                                               : (by_words ? Kernel::word_tiles : Kernel::any_tiles);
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
  if (shares_long_leaves(blueprint, target_)) {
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
  launch_tiles(Feed(), pass, describe_pass(one_layer, pass, {children}, output));
}

void Scheduler::hash_subtree(const Feed& feed, u32 chunk_bytes, u64 first_chunk, u8* chain) {
  launch_long_rows(feed, chunk_bytes, {.count = 1, .output = chain, .is_subtree = true, .first_chunk = first_chunk});
}

void Scheduler::recompute_dropped(const Blueprint& blueprint, const Feed& feed, const Queries& queries, u8* paths) {
  const unsigned dropped = blueprint.first_stored_layer;
  TileLaunch tiles = describe_pass(blueprint, {0, dropped, 1U << dropped}, {}, nullptr);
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
