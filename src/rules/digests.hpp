// A scheme's leaf, node and seal, one digest at a time on the host.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "merklize/detail/tables.hpp"
#include "merklize/scheme.hpp"

namespace merklize {

/// A digest, and zeros after it if it is short.
using Digest = std::array<u8, max_digest_bytes>;

/// A copy of the usual size is no call, so a processor overlaps the cache misses of many.
inline void copy_digest(const u8* from, u64 digest_bytes, u8* to) {
  if (digest_bytes == max_digest_bytes) {
    std::memcpy(to, from, max_digest_bytes);
  } else {
    std::copy_n(from, digest_bytes, to);
  }
}

inline Digest to_digest(ByteView bytes) {
  Digest digest{};
  copy_digest(bytes.data(), bytes.size(), digest.data());
  return digest;
}

/// `row_bytes` matters only to a scheme with partitions.
detail::LeafRule leaf_rule(const Scheme& scheme, u64 row_bytes);
detail::NodeRule node_rule(const Scheme& scheme);
bool seals_count(const Scheme& scheme);
inline bool needs_seal(const Scheme& scheme, u64 leaves) { return seals_count(scheme) || leaves == 0; }

class HostHasher {
 public:
  /// The function must outlive it.
  HostHasher(const HashFunction& function, detail::NodeRule rule);
  explicit HostHasher(const Scheme& scheme) : HostHasher(scheme.hash, node_rule(scheme)) {}

  [[nodiscard]] Digest leaf(const detail::LeafRule& rule, ByteView leaf) const;

  [[nodiscard]] Digest node(const u8* left, const u8* right) const {
    Digest digest{};
    table_.node(function_, rule_, left, right, digest.data());
    return digest;
  }

  [[nodiscard]] Digest seal(bool with_count, u64 leaves, const u8* top) const;

  /// Whether a verifier may accept these bytes as a row, or as digests that are joined.
  [[nodiscard]] bool is_row(ByteView row) const;
  [[nodiscard]] bool are_digests(ByteView digests) const;

 private:
  const HashFunction& function_;
  const detail::HostTable& table_;
  detail::NodeRule rule_;
};

}  // namespace merklize
