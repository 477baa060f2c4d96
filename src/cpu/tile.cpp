#include "cpu/tile.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace merklize::cpu {

void TileBuilder::make_leaves(u64 tree, u64 first, u64 count, u8* to) const {
  if (resumed_.done > 0) {
    const detail::AbsorbJob rest{
        .from = resumed_, .to = {}, .bytes = static_cast<u32>(blueprint_.leaf_bytes) - resumed_.done};
    hasher_.absorb({feed_, 0, tree}, rest, first, count, to);
  } else if (!blueprint_.has_given_leaves) {
    hasher_.hash_rows({feed_, 0, tree}, first, count, to, blueprint_.digest_bytes);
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

void TileBuilder::build(const Pass& pass, u64 tree, u64 tile, u8* nodes) {
  const u64 size = blueprint_.digest_bytes;
  const detail::Segment* packed = feed_.packed_digests();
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
    if (layer == 0) {
      make_leaves(tree, first, count, to);
    } else {
      make_parents(step, below, first, count, to);
    }
    if (layer > 0 && step.matrices > 0) {
      injected_.resize(count * size);
      hasher_.hash_rows({feed_, layer, tree}, first, count, injected_.data(), size);
      hasher_.hash_pairs(to, injected_.data(), size, count, to);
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
