#include "cli/whole_tree.hpp"

#include <algorithm>
#include <cstring>

#include "core/checks.hpp"
#include "merklize/cpu.hpp"

namespace merklize::cli {

WholeTree::WholeTree(const Scheme& scheme, const Leaves& leaves, bool sorts_leaves, Devices& devices)
    : leaves_(leaves), plan_(scheme, shape_of(leaves.matrices())) {
  const u64 typical_leaf = std::max<u64>(leaves.bytes() / std::max<u64>(plan_.leaves(), 1), 1);
  devices.run({scheme.hash, leaves.bytes(), typical_leaf}, [&](Device& device) {
    engine_ = device.make_engine();
    sources_ = leaves.matrices();
    if (sorts_leaves) sort_leaves(scheme);
    engine_->build(plan_, sources_);
    commitment_ = {scheme, shape_of(leaves.matrices()), engine_->cap()};
  });
}

void WholeTree::sort_leaves(const Scheme& scheme) {
  engine_->build(Plan(scheme, shape_of(sources_), {.top_layer = 0}), sources_);
  const Bytes digests = engine_->cap();
  const u64 size = scheme.digest_bytes();

  // The first eight bytes nearly always decide, and are at hand.
  struct Entry {
    u64 prefix;
    u64 index;
  };
  std::vector<Entry> entries(leaves());
  for (u64 index = 0; index < entries.size(); ++index) {
    u64 prefix = 0;
    std::memcpy(&prefix, &digests[index * size], sizeof prefix);
    entries[index] = {__builtin_bswap64(prefix), index};
  }
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    const int order = std::memcmp(&digests[a.index * size], &digests[b.index * size], size);
    return order == 0 ? a.index < b.index : order < 0;
  });

  sorted_digests_.resize(digests.size());
  positions_.resize(leaves());
  indices_.resize(leaves());
  for (u64 position = 0; position < entries.size(); ++position) {
    const u64 index = indices_[position] = entries[position].index;
    positions_[index] = position;
    std::memcpy(&sorted_digests_[position * size], &digests[index * size], size);
  }
  sources_ = {Matrix::row_major(sorted_digests_, leaves(), size)};
  plan_ = Plan(scheme.with_prehashed_leaves(), shape_of(sources_));
}

Proof WholeTree::prove(std::span<const u64> indices) {
  check_positions(plan_, indices);
  std::vector<u64> asked;
  for (const u64 index : indices) asked.push_back(position(index));
  Proof proof = nodes_.empty() ? engine_->open(asked) : cpu::prove(plan_, sources_, nodes_, asked);
  for (std::size_t i = 0; i < proof.indices.size() && !indices_.empty(); ++i)
    proof.leaves[i] = leaves_.leaf(indices_[proof.indices[i]]);
  return proof;
}

void WholeTree::fetch_nodes() { nodes_ = engine_->nodes(); }

ByteView WholeTree::node(unsigned layer, u64 index) const {
  const u64 size = plan_.digest_bytes();
  const bool is_stored = layer >= plan_.first_stored_layer();
  return {is_stored ? plan_.ref(nodes_).node(layer, index) : static_cast<const u8*>(sources_[0].data) + index * size,
          size};
}

}  // namespace merklize::cli
