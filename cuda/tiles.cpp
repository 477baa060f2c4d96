#include "tiles.hpp"

#include <algorithm>
#include <bit>

namespace merklize::gpu {
namespace {

/// Whether a kernel that knows only one pointer and its strides can make the leaves from this segment.
bool is_simple(const Feed& feed, const Message& message) {
  const LeafRule& rule = feed.leaf_rule();
  const Segment& segment = feed.segments()[message.first_segment];
  const Matrix& matrix = segment.matrix;
  return message.segments == 1 && !rule.prehashed && rule.tag_bytes == 0 && rule.piece_bytes == 0 &&
         segment.lift == 0 && (segment.access == Access::line || segment.access == Access::strided_words) &&
         matrix.layout == Layout::strided && matrix.encoding == Encoding::raw && matrix.missing_bytes == 0 &&
         matrix.log_rows_per_leaf == 0 && !matrix.is_bit_reversed;
}

/// Adds the turns of the next layer, which goes to `output` unless that is null.
void add_layer(TileLaunch& tiles, const Plan& plan, unsigned layer, unsigned step, u8* output) {
  TileJob& job = tiles.job;
  const u32 size = plan.digest_bytes();
  const u32 pair_bytes = shared_pair_bytes(size);
  const u32 width = job.width >> step;
  const bool keeps = step + 1 < job.steps;
  // Layers take turns in two regions of shared memory, of which the second is half as long.
  const auto region = [&](unsigned of_step) { return of_step % 2 * (job.width / 2 * pair_bytes); };
  if (keeps) tiles.shared_bytes = std::max(tiles.shared_bytes, region(step) + width / 2 * pair_bytes);

  const Step& planned = plan.steps()[layer];
  const bool promotes = planned.children % 2 == 1 && plan.geometry().odd_node != OddNode::padded;
  const u32 spare = promotes ? Turn::promotes : plan.geometry().is_padded(layer) ? Turn::pads : 0;
  const u32 flags =
      (output == nullptr ? 0 : Turn::stores) | (keeps ? Turn::keeps : 0) | (step == 0 ? Turn::reads_input : 0);
  const auto hashed_in_last = static_cast<u32>(planned.nodes - (tiles.tiles - 1) * width) - (promotes ? 1 : 0);
  for (u32 first = 0; first < width; first += tile_threads) {
    const u32 busy_in_last = std::min(hashed_in_last - std::min(first, hashed_in_last), tile_threads);
    job.turn[job.turns++] = {.output = output == nullptr ? nullptr : output + u64{first} * size,
                             .tile_bytes = width * size,
                             .flags = flags | (hashed_in_last - first < tile_threads ? spare : 0),
                             .children = region(step + 1) + first * pair_bytes,
                             .kept = region(step) + first / 2 * pair_bytes,
                             .busy = std::min(width, tile_threads) | busy_in_last << 8,
                             .step = static_cast<std::uint16_t>(step),
                             .first_node = static_cast<std::uint16_t>(first)};
  }
  if (keeps) job.turn[job.turns - 1].flags |= Turn::ends_layer;
  if (step == 0) job.first_turns = job.turns;
}

}  // namespace

TileLaunch describe_pass(const Plan& plan, const Pass& pass, const LayerMemory& input, u8* nodes) {
  TileLaunch tiles{};
  TileJob& job = tiles.job;
  job.tree_stride = plan.tree_bytes();
  job.input = input.start;
  job.input_tree_stride = input.tree_stride;
  job.end_tree = static_cast<u32>(plan.trees());
  job.nodes = plan.steps()[pass.first].nodes;
  job.width = pass.width;
  job.steps = pass.steps;
  job.sorts_pairs = plan.scheme().sorts_pairs();
  job.tags = plan.scheme().rules().tags;
  tiles.tiles = (job.nodes - 1) / pass.width + 1;
  for (unsigned step = 0; step < pass.steps; ++step) {
    const u64 output = plan.steps()[pass.first + step].output;
    add_layer(tiles, plan, pass.first + step, step,
              output == not_stored ? nullptr : nodes + output * plan.digest_bytes());
  }
  return tiles;
}

TileLaunch describe_layer(const u8* children, u8* output, u64 parents, u32 digest_bytes) {
  TileLaunch tiles{};
  TileJob& job = tiles.job;
  tiles.tiles = (parents - 1) / tile_threads + 1;
  job.input = children;
  job.nodes = parents;
  job.width = tile_threads;
  job.end_tree = job.steps = job.first_turns = job.turns = 1;
  Turn& turn = job.turn[0];
  turn.output = output;
  turn.tile_bytes = tile_threads * digest_bytes;
  turn.flags = Turn::reads_input | Turn::stores;
  turn.busy = tile_threads | static_cast<u32>((parents - 1) % tile_threads + 1) << 8;
  return tiles;
}

SummitJob describe_summit(const Plan& plan, const Pass& pass, const LayerMemory& input, u8* nodes) {
  const Step& first = plan.steps()[pass.first];
  return {.input = input.start,
          .input_tree_stride = input.tree_stride,
          .output = nodes + first.output * plan.digest_bytes(),
          .tree_stride = plan.tree_bytes(),
          .trees = static_cast<u32>(plan.trees()),
          .children = static_cast<u32>(first.children),
          .width = pass.width,
          .steps = pass.steps,
          .pads = plan.geometry().odd_node == OddNode::padded};
}

AnyRows any_rows(const Feed& feed, std::span<const Step> steps) {
  AnyRows rows;
  rows.rule = feed.leaf_rule();
  std::ranges::transform(steps, &rows.messages[0], [&](const Step& step) { return feed.message(step); });
  std::ranges::copy(feed.segments(), &rows.segments[0]);
  return rows;
}

void launch_with_any_rows(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                          const AnyRows& rows) {
  (rows.rule.piece_bytes > 0 ? launch_partitioned_tiles : launch_any_tiles)(launcher, function, tiles, rows);
}

void launch_pass(Launcher& launcher, const HashFunction& function, const Feed& feed, std::span<const Step> steps,
                 const TileLaunch& tiles, const Resumed& resumed) {
  const auto has_rows = [](const Step& step) { return step.matrices > 0; };
  const auto first_with_rows = std::ranges::find_if(steps, has_rows);
  if (first_with_rows == steps.end()) {
    launch_digest_tiles(launcher, function, tiles);
    return;
  }
  const Segment& segment = feed.segments()[first_with_rows->first_matrix];
  const Matrix& matrix = segment.matrix;
  if (tiles.job.input == nullptr && std::ranges::count_if(steps, has_rows) == 1 &&
      is_simple(feed, feed.message(steps[0]))) {
    const SimpleRows rows{static_cast<const u8*>(matrix.data),
                          matrix.row_stride,
                          matrix.column_stride,
                          matrix.tree_stride,
                          static_cast<u32>(matrix.columns * matrix.element_bytes),
                          segment.alignment};
    (segment.access == Access::line ? launch_line_tiles : launch_column_tiles)(launcher, function, tiles, rows);
    return;
  }
  AnyRows rows = any_rows(feed, steps);
  rows.resumed = resumed;
  if (matrix.is_bit_reversed && segment.access != Access::line && std::has_single_bit(steps[0].nodes))
    rows.walk = Walk::bit_reversed;
  launch_with_any_rows(launcher, function, tiles, rows);
}

}  // namespace merklize::gpu
