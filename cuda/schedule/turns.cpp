#include "schedule/turns.hpp"

#include <algorithm>

namespace merklize::gpu {
namespace {

using detail::Blueprint;
using detail::Turn;

/// Adds the turns of the next layer, which goes to `output` unless that is null.
void add_layer(TileLaunch& tiles, const Blueprint& blueprint, unsigned layer, unsigned step, u8* output) {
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
  const u32 flags =
      (output == nullptr ? 0 : Turn::stores) | (keeps ? Turn::keeps : 0) | (step == 0 ? Turn::reads_input : 0);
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

u8* output_of(const Blueprint& blueprint, unsigned layer, u8* nodes) {
  const std::optional<u64>& offset = blueprint.steps[layer].output;
  return offset ? nodes + *offset * blueprint.digest_bytes : nullptr;
}

}  // namespace

TileLaunch describe_pass(const Blueprint& blueprint, const Pass& pass, const LayerMemory& input, u8* nodes) {
  TileLaunch tiles{};
  detail::TileJob& job = tiles.job;
  job.tree_stride = blueprint.tree_bytes;
  job.input = input.start;
  job.input_tree_stride = input.tree_stride;
  job.end_tree = static_cast<u32>(blueprint.trees);
  job.nodes = blueprint.steps[pass.first].nodes;
  job.width = pass.width;
  job.steps = pass.steps;
  job.rule = blueprint.node_rule;
  tiles.threads = pass.threads;
  tiles.tiles = detail::ceil_div(job.nodes, pass.width);
  for (unsigned step = 0; step < pass.steps; ++step)
    add_layer(tiles, blueprint, pass.first + step, step, output_of(blueprint, pass.first + step, nodes));
  return tiles;
}

detail::SummitJob describe_summit(const Blueprint& blueprint, const Pass& pass, const LayerMemory& input, u8* nodes) {
  return {.input = input.start,
          .input_tree_stride = input.tree_stride,
          .output = output_of(blueprint, pass.first, nodes),
          .tree_stride = blueprint.tree_bytes,
          .trees = static_cast<u32>(blueprint.trees),
          .children = static_cast<u32>(blueprint.steps[pass.first].children),
          .width = pass.width,
          .steps = pass.steps,
          .pads = blueprint.geometry.odd_node == OddNode::padded};
}

}  // namespace merklize::gpu
