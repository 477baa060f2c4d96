// How a scheme turns rows and children into digests, in the form that hashing code takes. C++17.
#pragma once

#include <cstring>

#include "merklize/detail/base.hpp"

namespace merklize::detail {

/// How the bytes of a leaf become its digest.
struct LeafRule {
  enum class Kind : u8 {
    whole,      ///< by the hash's leaf role
    prehashed,  ///< they are the digest
    tagged,     ///< by the leaf role, after a byte 0
    in_pieces,  ///< each piece is hashed, and then their digests joined
    twice,      ///< as one piece
  };

  Kind kind = Kind::whole;
  /// Only for `in_pieces`.
  u32 piece_bytes = 0;

  [[nodiscard]] MERKLIZE_INLINE u32 tag_bytes() const { return kind == Kind::tagged ? 1 : 0; }
  [[nodiscard]] MERKLIZE_INLINE bool has_pieces() const { return kind == Kind::in_pieces || kind == Kind::twice; }
  /// For a leaf that has pieces.
  [[nodiscard]] MERKLIZE_INLINE u32 longest_piece() const { return kind == Kind::twice ? ~0U : piece_bytes; }
  [[nodiscard]] MERKLIZE_INLINE u32 pieces(u32 bytes) const {
    return bytes == 0 ? 1 : ceil_div(bytes, longest_piece());
  }
};

/// The most pieces whose digests a thread keeps, to hash them together afterwards.
inline constexpr u32 few_pieces = 32;

/// How two children become their parent.
enum class NodeRule : u8 {
  ordered,  ///< by the hash's node role
  sorted,   ///< the same, with the lesser child first
  tagged,   ///< by the ordinary hash of a byte 1 and both children
};

/// What the schemes that take a hash can ask of it, so that no other code is compiled.
struct Features {
  bool tags = false;
  bool lifts = false;
  bool injects = false;
  bool pieces = false;
};

/// A user's hash goes with `plonky3`, `counted` and `plain`.
inline constexpr Features user_features = {false, false, true, false};

/// What is hashed to seal a tree.
struct Seal {
  Array<u8, 48> message;
  u32 bytes;
};

/// `top` is not read if there are no leaves. A scheme that does not seal its count seals only an empty tree.
MERKLIZE_INLINE Seal make_seal(bool seals_count, u64 leaves, const u8* top, u32 digest_bytes) {
  Seal seal{{'m', 'e', 'r', 'k', 'l', 'i', 'z', 'e'}, seals_count ? 16 + digest_bytes : 0};
  memcpy(&seal.message[8], &leaves, sizeof leaves);
  if (leaves > 0) memcpy(&seal.message[16], top, digest_bytes);
  return seal;
}

}  // namespace merklize::detail
