#include "schedule/turns.hpp"

#include <algorithm>

namespace merklize::gpu {
namespace {

using detail::Blueprint;
using detail::Turn;

/// Adds the turns of the pass's next layer.
void add_layer(TileLaunch& tiles, const Layers& layers, const Pass& pass, unsigned step) {
  const Blueprint& blueprint = layers.blueprint;
  const unsigned layer = pass.first + step;
  u8* output = layers.output(layer).start;
  detail::TileJob& job = tiles.job;
  const u32 size = blueprint.digest_bytes;
  const u32 pair_bytes = detail::shared_pair_bytes(size);
  const u32 width = job.width >> step;
  const bool keeps = step + 1 < job.steps;
  // Layers take turns in two regions of shared memory, of which the second is half as long.
  const auto region = [&](unsigned of_step) { return of_step % 2 * (job.width / 2 * pair_bytes); };
  if (keeps) tiles.shared_bytes = std::max(tiles.shared_bytes, region(step) + width / 2 * pair_bytes);

  const detail::Step& planned = blueprint.steps[layer];
  const bool promotes = planned.children % 2 == 1 && blueprint.geometry.odd_node != OddNode::padded;
  const u32 spare = promotes ? Turn::promotes : blueprint.geometry.is_padded(layer) ? Turn::pads : 0;
  const bool stores = output != nullptr && (layers.is_stored(layer) || !keeps);
  const u32 flags = (stores ? Turn::stores : 0) | (keeps ? Turn::keeps : 0) | (step == 0 ? Turn::reads_input : 0) |
                    (pass.was_hashed_ahead(step) ? Turn::injects : 0);
  const auto hashed_in_last = static_cast<u32>(planned.nodes - (tiles.tiles - 1) * width) - (promotes ? 1 : 0);
  for (u32 first = 0; first < width; first += tiles.threads) {
    const u32 busy_in_last = std::min(hashed_in_last - std::min(first, hashed_in_last), tiles.threads);
    const u32 barrier = keeps && first + tiles.threads >= width ? Turn::ends_layer : 0;
    job.turn[job.turns++] = {.output = output == nullptr ? nullptr : output + u64{first} * size,
                             .tile_bytes = width * size,
                             .flags = flags | barrier | (hashed_in_last - first < tiles.threads ? spare : 0),
                             .children = region(step + 1) + first * pair_bytes,
                             .kept = region(step) + first / 2 * pair_bytes,
                             .busy = std::min(width, tiles.threads) | busy_in_last << 16,
                             .step = static_cast<u16>(step),
                             .first_node = static_cast<u16>(first)};
  }
  if (step == 0) job.first_turns = job.turns;
}

}  // namespace

TileLaunch describe_pass(const Layers& layers, const Pass& pass, const LayerInput& input) {
  const Blueprint& blueprint = layers.blueprint;
  TileLaunch tiles{};
  detail::TileJob& job = tiles.job;
  job.tree_stride = static_cast<u64>(layers.output(pass.first + pass.steps - 1).tree_stride);
  job.input = input.start;
  job.input_tree_stride = input.tree_stride;
  job.end_tree = static_cast<u32>(blueprint.trees);
  job.nodes = blueprint.steps[pass.first].nodes;
  job.width = pass.width;
  job.steps = pass.steps;
  job.rule = blueprint.node_rule;
  tiles.threads = pass.threads;
  tiles.tiles = detail::ceil_div(job.nodes, pass.width);
  for (unsigned step = 0; step < pass.steps; ++step) add_layer(tiles, layers, pass, step);
  return tiles;
}

detail::SummitJob describe_summit(const Layers& layers, const Pass& pass, const LayerInput& input) {
  const Blueprint& blueprint = layers.blueprint;
  return {.input = input.start,
          .output = layers.output(pass.first).start,
          .children = static_cast<u32>(blueprint.steps[pass.first].children),
          .width = pass.width,
          .steps = pass.steps,
          .pads = blueprint.geometry.odd_node == OddNode::padded,
          .trees = static_cast<u32>(blueprint.trees),
          .input_tree_stride = input.tree_stride,
          .tree_stride = blueprint.tree_bytes};
}

}  // namespace merklize::gpu
