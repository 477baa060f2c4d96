#include "core/frontier.hpp"

#include <algorithm>

#include "core/climb.hpp"
#include "merklize/error.hpp"

namespace merklize {

void check_splits(const Scheme& scheme) {
  check_scheme(scheme);
  if (!scheme.rules().splits()) refuse("a ", scheme.rules().name, " tree is built whole, not in a stream or in shards");
}

Frontier::Frontier(const Scheme& scheme, u64 least_leaves)
    : scheme_(scheme), least_leaves_(least_leaves), proof_{.format = scheme.format, .hash = scheme.hash.id} {
  check_splits(scheme);
}

unsigned Frontier::ceiling(u64 leaves) const {
  const unsigned height = ceil_log2(std::max(leaves, least_leaves_));
  return height - std::min(scheme_.cap_height, height);
}

void Frontier::add(const Part& part) {
  proof_.leaf_count = part.range.first + part.range.count;
  const unsigned top = ceiling(proof_.leaf_count);
  rise_to(top, false);
  const u64 size = scheme_.digest_bytes();
  std::vector<Node>& layer = layers_[part.layer];
  const std::size_t start = layer.size();
  for (u64 i = 0; i < part.nodes.size() / size; ++i) {
    layer.push_back(
        {(part.range.first >> part.layer) + i, to_digest(ByteView(part.nodes).subspan(i * size, size)), false});
  }
  if (part.opening) {
    add_opening(part, *part.opening);
    for (const u64 index : part.opening->indices) layer[start + (index >> part.layer)].is_opened = true;
  }
  rise_to(top, false);
}

void Frontier::add_opening(const Part& part, const Proof& opening) {
  std::vector<Place> known;
  for (const u64 index : opening.indices) {
    if (index >= part.range.count || (!known.empty() && index <= known.back().index)) {
      refuse("the indices of a shard's opening must ascend, and stay under its count of ", part.range.count);
    }
    known.push_back({index});
    proof_.indices.push_back(part.range.first + index);
  }
  if (opening.leaves.size() != known.size()) refuse("a shard's opening must have a leaf for each index");
  proof_.leaves.insert(proof_.leaves.end(), opening.leaves.begin(), opening.leaves.end());

  const u64 size = scheme_.digest_bytes();
  ByteView siblings = opening.siblings;
  for (unsigned layer = 0; layer < part.layer; ++layer) {
    climb(Geometry{part.range.count, part.layer}, layer, known, [&](const Place& node, const Meeting& meeting) {
      if (meeting.partner != Partner::sibling) return;
      if (siblings.size() < size) refuse("a shard's opening has too few siblings");
      siblings_[{layer, (part.range.first >> layer) + (node.index ^ 1)}] = to_digest(siblings.first(size));
      siblings = siblings.subspan(size);
    });
  }
  if (!siblings.empty()) refuse("a shard's opening has too many siblings");
}

void Frontier::rise_to(unsigned top, bool is_complete) {
  for (unsigned layer = 0; layer < top; ++layer) {
    std::vector<Node>& nodes = layers_[layer];
    auto left = nodes.begin();
    for (; nodes.end() - left >= 2; left += 2) {
      const Node& right = left[1];
      if (left->is_opened != right.is_opened) {
        const Node& sibling = left->is_opened ? right : *left;
        siblings_[{layer, sibling.index}] = sibling.digest;
      }
      layers_[layer + 1].push_back({left->index / 2, node_digest(scheme_, left->digest.data(), right.digest.data()),
                                    left->is_opened || right.is_opened});
    }
    if (is_complete && left != nodes.end())
      layers_[layer + 1].push_back({left->index / 2, left->digest, left->is_opened});
    nodes.erase(nodes.begin(), left);
  }
}

Committed Frontier::finish() {
  const u64 leaves = proof_.leaf_count;
  Committed done{{scheme_, count_of_leaves(leaves), {}}, std::nullopt};
  const unsigned top = geometry_of(scheme_, done.commitment.shape).top;
  rise_to(top, true);

  const auto append = [&](Bytes& to, const Digest& digest) {
    to.insert(to.end(), digest.begin(), digest.begin() + scheme_.digest_bytes());
  };
  Bytes& root = done.commitment.root;
  for (const Node& node : layers_[top]) append(root, node.digest);
  if (needs_seal(scheme_, leaves)) {
    const Digest sealed = sealed_root(scheme_, leaves, root.data());
    root.clear();
    append(root, sealed);
  }
  for (const auto& [place, digest] : siblings_) append(proof_.siblings, digest);
  if (!proof_.indices.empty()) done.proof = std::move(proof_);
  return done;
}

}  // namespace merklize
