#include "cpu/tile.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace merklize::cpu {

TileInput::TileInput(const detail::Blueprint& of, const Feed& rows, const detail::Resumed& from)
    : blueprint(of), feed(rows), resumed(from) {
  layers.reserve(blueprint.steps.size());
  for (unsigned layer = 0; layer < blueprint.steps.size(); ++layer)
    layers.emplace_back(feed, layer, layer == 0 ? resumed.skipped : 0);
}

void TileBuilder::hash_rows(unsigned layer, u64 tree, const RowRuns& runs, u8* to) const {
  const detail::Resumed& resumed = input_.resumed;
  if (layer == 0 && resumed.done > 0) {
    const detail::AbsorbJob rest{
        .from = resumed, .to = {}, .bytes = static_cast<u32>(blueprint_.leaf_bytes) - resumed.done};
    for (u64 run = 0; run < runs.runs; ++run) {
      hasher_.absorb(input_.layers[0], tree, rest, runs.first + run * runs.step, runs.count,
                     to + run * runs.count * blueprint_.digest_bytes);
    }
  } else {
    hasher_.hash_rows(input_.layers[layer], tree, runs, to, blueprint_.digest_bytes);
  }
}

void TileBuilder::make_parents(const detail::Step& step, const u8* children, u64 first, u64 count, u8* to) const {
  const u64 size = blueprint_.digest_bytes;
  const u64 pairs = std::min(count, step.children / 2 - first);
  hasher_.hash_pairs(children, children + size, 2 * size, pairs, to);
  if (pairs == count) return;
  const u8* odd = children + 2 * pairs * size;
  if (blueprint_.geometry.odd_node == OddNode::padded) {
    hasher_.hash_pairs(odd, Digest{}.data(), 0, 1, to + pairs * size);
  } else {
    std::memcpy(to + pairs * size, odd, size);
  }
}

void TileBuilder::build(const Pass& pass, u64 tree, u64 first_tile, u8* nodes) {
  const u64 tile_step = blueprint_.steps[pass.first].nodes / pass.width / pass.bundled_tiles;
  row_digests_.resize(pass.steps);
  for (unsigned up = 0; up < pass.steps; ++up) {
    const unsigned layer = pass.first + up;
    if (!has_rows(layer) || (layer == 0 && pass.bundled_tiles == 1)) continue;
    const u64 width = pass.width >> up;
    const u64 count = std::min(width, blueprint_.steps[layer].nodes - first_tile * width);
    row_digests_[up].resize(pass.bundled_tiles * count * blueprint_.digest_bytes);
    hash_rows(layer, tree, {first_tile * width, count, pass.bundled_tiles, tile_step * width}, row_digests_[up].data());
  }
  for (u64 number = 0; number < pass.bundled_tiles; ++number)
    build_one(pass, tree, first_tile + number * tile_step, number, nodes);
}

void TileBuilder::build_one(const Pass& pass, u64 tree, u64 tile, u64 number, u8* nodes) {
  const u64 size = blueprint_.digest_bytes;
  const detail::Segment* packed = input_.feed.packed_digests();
  if (pass.first < blueprint_.first_stored_layer) room_.resize(2 * pass.width * size);
  u8* room = room_.data();
  const std::optional<u64>& input = blueprint_.steps[pass.first].input;
  const u8* below = input ? nodes + (*input + 2 * tile * pass.width) * size : nullptr;

  for (unsigned layer = pass.first; layer < pass.first + pass.steps; ++layer) {
    const detail::Step& step = blueprint_.steps[layer];
    const u64 width = pass.width >> (layer - pass.first);
    const u64 first = tile * width;
    const u64 count = std::min(width, step.nodes - first);
    if (layer == 0 && !step.output && packed != nullptr) {
      below = dropped_[0] = cell(*packed, locate_run(*packed, tree, first).offset, 0);
      continue;
    }
    u8* to = step.output ? nodes + (*step.output + first) * size : std::exchange(room, room + width * size);
    const auto row_digests = [&] { return &row_digests_[layer - pass.first][number * count * size]; };
    if (layer > 0) {
      make_parents(step, below, first, count, to);
      if (has_rows(layer)) hasher_.hash_pairs(to, row_digests(), size, count, to);
    } else if (has_rows(0) && pass.bundled_tiles == 1) {
      hash_rows(0, tree, {first, count}, to);
    } else if (has_rows(0)) {
      std::memcpy(to, row_digests(), count * size);
    }
    if (!step.output) {
      dropped_[layer] = to;
    } else if (first + count == step.nodes && blueprint_.geometry.is_padded(layer)) {
      std::memset(to + count * size, 0, size);
    }
    below = to;
  }
}

}  // namespace merklize::cpu
