#include "cpu/tile.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace merklize::cpu {

void TileBuilder::make_parents(const Step& step, const u8* children, u64 first, u64 count, u8* to) const {
  const u64 size = plan_.digest_bytes();
  const u64 pairs = std::min(count, step.children / 2 - first);
  hasher_.hash_pairs(children, children + size, 2 * size, pairs, to);
  if (pairs == count) return;
  const u8* odd = children + 2 * pairs * size;
  if (plan_.geometry().odd_node == OddNode::padded) {
    hasher_.hash_pairs(odd, Digest{}.data(), 0, 1, to + pairs * size);
  } else {
    std::memcpy(to + pairs * size, odd, size);
  }
}

void TileBuilder::build(const Pass& pass, u64 tree, u64 tile, u8* nodes, const u8* scratch) {
  const u64 size = plan_.digest_bytes();
  const Segment* packed = feed_.packed_digests();
  if (pass.first < plan_.first_stored_layer()) room_.resize(2 * pass.width * size);
  u8* room = room_.data();
  const u8* below =
      pass.first == 0 ? nullptr : nodes + (plan_.steps()[pass.first].input + 2 * tile * pass.width) * size;

  for (unsigned layer = pass.first; layer <= pass.last; ++layer) {
    const Step& step = plan_.steps()[layer];
    const u64 width = pass.width >> (layer - pass.first);
    const u64 first = tile * width;
    const u64 count = std::min(width, step.nodes - first);
    const bool is_stored = step.output != not_stored;
    if (layer == 0 && !is_stored && packed != nullptr) {
      below = dropped_[0] = cell(packed->matrix, locate_row(packed->matrix, tree, first).offset, 0);
      continue;
    }
    u8* to = is_stored ? nodes + (step.output + first) * size : std::exchange(room, room + width * size);

    RowsJob rows{.feed = feed_, .message = feed_.message(step), .tree = tree, .output_bytes = size, .scratch = scratch};
    if (layer == 0) {
      if (scratch != nullptr && !plan_.shared_prefixes().empty()) rows.resumed = &plan_.shared_prefixes().back();
      hasher_.hash_rows(rows, first, count, to);
    } else {
      make_parents(step, below, first, count, to);
    }
    if (layer > 0 && step.matrices > 0) {
      injected_.resize(count * size);
      hasher_.hash_rows(rows, first, count, injected_.data());
      hasher_.hash_pairs(to, injected_.data(), size, count, to);
    }
    if (!is_stored) {
      dropped_[layer] = to;
    } else if (first + count == step.nodes && plan_.geometry().is_padded(layer)) {
      std::memset(to + count * size, 0, size);
    }
    below = to;
  }
}

}  // namespace merklize::cpu
