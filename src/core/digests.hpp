// A scheme's leaf, node and seal, one digest at a time on the host.
#pragma once

#include <algorithm>
#include <array>

#include "merklize/scheme.hpp"

namespace merklize {

/// A digest, and zeros after it if it is short.
using Digest = std::array<u8, max_digest_bytes>;

inline Digest to_digest(ByteView bytes) {
  Digest digest{};
  std::copy_n(bytes.data(), bytes.size(), digest.data());
  return digest;
}

/// How the bytes of a leaf become its digest.
struct LeafRule {
  /// Zero bytes that go before the leaf.
  u32 tag_bytes = 0;
  /// Above zero, pieces of this size are hashed, and then their digests joined.
  u32 piece_bytes = 0;
  bool prehashed = false;

  [[nodiscard]] MERKLIZE_INLINE u32 pieces(u32 bytes) const { return bytes == 0 ? 1 : (bytes - 1) / piece_bytes + 1; }
};

/// `row_bytes` matters only to a scheme with partitions.
LeafRule leaf_rule(const Scheme& scheme, u64 row_bytes);

inline bool needs_seal(const Scheme& scheme, u64 leaves) { return scheme.rules().seals_count || leaves == 0; }

/// What is hashed to seal a tree.
struct Seal {
  Array<u8, 16 + max_digest_bytes> message;
  u32 bytes;
};

/// `top` is not read if there are no leaves. A scheme that does not seal its count seals only an empty tree.
MERKLIZE_INLINE Seal make_seal(bool seals_count, u64 leaves, const u8* top, u32 digest_bytes) {
  Seal seal{{'m', 'e', 'r', 'k', 'l', 'i', 'z', 'e'}, seals_count ? 16 + digest_bytes : 0};
  memcpy(&seal.message[8], &leaves, sizeof leaves);
  if (leaves > 0) memcpy(&seal.message[16], top, digest_bytes);
  return seal;
}

inline constexpr u8 node_tag = 1;
using NodeMessage = std::array<u8, 1 + 2 * max_digest_bytes>;

/// Writes what is hashed for the parent of two digests, and gives its length.
u32 write_node_message(const Scheme& scheme, const u8* left, const u8* right, u8* message);

Digest message_digest(const HashFunction& function, ByteView message);
Digest leaf_digest(const Scheme& scheme, ByteView leaf);
Digest node_digest(const Scheme& scheme, const u8* left, const u8* right);
Digest sealed_root(const Scheme& scheme, u64 leaves, const u8* top);

}  // namespace merklize
