#include "core/digests.hpp"

#include <cstring>

#include "core/with_hash.hpp"
#include "merklize/shape.hpp"

namespace merklize {
namespace {

template <class Words>
Digest as_bytes(const Words& words) {
  static_assert(sizeof words <= sizeof(Digest));
  Digest digest{};
  std::memcpy(digest.data(), &words, sizeof words);
  return digest;
}

/// The path that a verifier spends its time in, with every length a constant.
template <class H>
Digest pair_digest(const H& hash, const u8* left, const u8* right) {
  Array<typename H::template Digest<>, 2> children;
  std::memcpy(&children[0], left, H::digest_bytes);
  std::memcpy(&children[1], right, H::digest_bytes);
  return as_bytes(hash::pair(hash, children[0], children[1]));
}

}  // namespace

LeafRule leaf_rule(const Scheme& scheme, u64 row_bytes) {
  if (scheme.prehashed) return {.prehashed = true};
  u64 piece_bytes = scheme.partition_bytes == row_bytes ? 0 : scheme.partition_bytes;
  if (scheme.rules().rehashes_leaves) piece_bytes = max_leaf_bytes;
  return {.tag_bytes = scheme.rules().tags ? 1U : 0U,
          .piece_bytes = static_cast<u32>(std::min(piece_bytes, max_leaf_bytes))};
}

u32 write_node_message(const Scheme& scheme, const u8* left, const u8* right, u8* message) {
  const u32 size = scheme.digest_bytes();
  const u32 tag_bytes = scheme.rules().tags ? 1 : 0;
  if (scheme.sorts_pairs() && std::memcmp(left, right, size) > 0) std::swap(left, right);
  message[0] = node_tag;
  std::memcpy(message + tag_bytes, left, size);
  std::memcpy(message + tag_bytes + size, right, size);
  return tag_bytes + 2 * size;
}

Digest message_digest(const HashFunction& function, ByteView message) {
  return with_hash(function,
                   [&](const auto& hash) { return as_bytes(hash::digest(hash, message.data(), message.size())); });
}

Digest leaf_digest(const Scheme& scheme, ByteView leaf) {
  const LeafRule rule = leaf_rule(scheme, leaf.size());
  if (rule.prehashed) return to_digest(leaf);
  if (rule.tag_bytes > 0) {
    Bytes tagged(rule.tag_bytes + leaf.size());
    std::ranges::copy(leaf, tagged.begin() + rule.tag_bytes);
    return message_digest(scheme.hash, tagged);
  }
  if (rule.piece_bytes == 0) return message_digest(scheme.hash, leaf);
  Bytes digests;
  for (u32 left = rule.pieces(static_cast<u32>(leaf.size())); left > 0; --left) {
    const ByteView piece = leaf.first(std::min<u64>(rule.piece_bytes, leaf.size()));
    const Digest digest = message_digest(scheme.hash, piece);
    digests.insert(digests.end(), digest.begin(), digest.begin() + scheme.digest_bytes());
    leaf = leaf.subspan(piece.size());
  }
  return message_digest(scheme.hash, digests);
}

Digest node_digest(const Scheme& scheme, const u8* left, const u8* right) {
  if (!scheme.rules().tags && !scheme.sorts_pairs()) {
    return with_hash(scheme.hash, [&](const auto& hash) { return pair_digest(hash, left, right); });
  }
  NodeMessage message;
  return message_digest(scheme.hash, {message.data(), write_node_message(scheme, left, right, message.data())});
}

Digest sealed_root(const Scheme& scheme, u64 leaves, const u8* top) {
  const Seal seal = make_seal(scheme.rules().seals_count, leaves, top, scheme.digest_bytes());
  return message_digest(scheme.hash, {&seal.message[0], seal.bytes});
}

Bytes digest_of(const HashFunction& function, ByteView message) {
  check_hash(function, function.digest_bytes());
  const Digest digest = message_digest(function, message);
  return {digest.begin(), digest.begin() + function.digest_bytes()};
}

}  // namespace merklize
