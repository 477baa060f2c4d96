#include "proof/frontier.hpp"

#include <algorithm>

#include "proof/pack.hpp"

namespace merklize {

unsigned Frontier::ceiling(u64 leaves) const {
  const unsigned height = ceil_log2(std::max(leaves, least_leaves_));
  return height - std::min(scheme_.cap_height, height);
}

void Frontier::add(Part part) {
  leaves_ = part.range.first + part.range.count;
  const unsigned top = ceiling(leaves_);
  // Nodes that waited under a lower ceiling come before the part's.
  for (unsigned layer = 0; layer < top; ++layer) pair_off(layer);

  const u64 size = scheme_.digest_bytes();
  std::vector<Node>& nodes = layers_[part.layer];
  const std::size_t start = nodes.size();
  for (u64 i = 0; i < part.nodes.size() / size; ++i)
    nodes.push_back(
        {(part.range.first >> part.layer) + i, to_digest(ByteView(part.nodes).subspan(i * size, size)), false});
  for (const u64 position : part.opened.positions) {
    nodes[start + ((position - part.range.first) >> part.layer)].is_opened = true;
    opened_.positions.push_back(position);
  }
  std::ranges::move(part.opened.leaves, std::back_inserter(opened_.leaves));
  opened_.siblings.merge(part.opened.siblings);
  for (unsigned layer = part.layer; layer < top; ++layer) pair_off(layer);
}

void Frontier::pair_off(unsigned layer) {
  std::vector<Node>& nodes = layers_[layer];
  auto left = nodes.begin();
  for (; nodes.end() - left >= 2; left += 2) {
    const Node& right = left[1];
    if (left->is_opened != right.is_opened) {
      const Node& sibling = left->is_opened ? right : *left;
      opened_.siblings[{layer, sibling.index}] = sibling.digest;
    }
    layers_[layer + 1].push_back({left->index / 2, HostHasher(scheme_).node(left->digest.data(), right.digest.data()),
                                  left->is_opened || right.is_opened});
  }
  nodes.erase(nodes.begin(), left);
}

Committed Frontier::finish(const Shape& shape) {
  const Geometry geometry = geometry_of(scheme_, shape);
  for (unsigned layer = 0;; ++layer) {
    std::vector<Node>& nodes = layers_[layer];
    if (geometry.is_padded(layer) && !nodes.empty()) nodes.push_back({geometry.nodes(layer), {}, false});
    if (layer == geometry.top) break;
    pair_off(layer);
    if (!nodes.empty()) layers_[layer + 1].push_back({nodes[0].index / 2, nodes[0].digest, nodes[0].is_opened});
  }

  std::vector<Node>& top = layers_[geometry.top];
  if (needs_seal(scheme_, leaves_))
    top = {{0, HostHasher(scheme_).seal(seals_count(scheme_), leaves_, top.empty() ? nullptr : top[0].digest.data()),
            false}};
  Committed done{{scheme_, shape, {}}, std::nullopt};
  for (const Node& node : top)
    done.commitment.root.insert(done.commitment.root.end(), node.digest.begin(),
                                node.digest.begin() + scheme_.digest_bytes());
  if (opened_.positions.empty()) return done;
  done.proof =
      pack_proof(scheme_, geometry, opened_.positions, std::move(opened_.leaves),
                 [&](const Queried& node, unsigned layer) { return opened_.siblings[{layer, node.index ^ 1}].data(); });
  return done;
}

}  // namespace merklize
