// What a type needs to be a tree hash. docs/hashes.md goes through it with examples. This header is C++20.
//
//   using Scalar                 u32 or u64: the words of blocks and digests, which are little-endian
//   block_bytes, digest_bytes    whole words. A block is a multiple of 8 bytes, and a digest is 16, 24 or 32.
//   binds_length                 whether rows of different lengths cannot collide. It decides which schemes take it.
//   element_bytes                every row is a multiple of this
//   cost                         the time of one node on a GPU, in BLAKE3 compressions
//   leaf<Word>(read, length)     rows to a digest. `read(block, bytes)` gives the next bytes, and zeros after them.
//                                Each read but the last is of a whole block. It reads all `length` bytes, in calls
//                                that do not depend on what they give.
//   node(left, right)            two digests to one
//   finish(digest)               the last step of both
//   is_canonical(bytes, size)    whether a verifier may accept these bytes as a digest or a row
//
// These are optional:
//
//   modulus                      `leaf` and `node` reduce each 32-bit word by it, so openings do too
//   resident_threads             how many threads a multiprocessor should hold, which bounds their registers
//   saved_bytes(leaf_bytes)      what `resume` keeps for a leaf between two batches of columns
//   resume<Word>(store, read, done, length, is_last)
//                                takes a leaf on from `done` bytes through `length` more, which are whole blocks unless
//                                they are the last. It calls `store.load(offset, words)` and `store.save(offset,
//                                words)`.
#pragma once

#include <concepts>

#include "merklize/hash/word.hpp"

namespace merklize::hash {

template <class H, class Word = typename H::Scalar>
using DigestOf = Array<Word, H::digest_bytes / sizeof(typename H::Scalar)>;
template <class H, class Word = typename H::Scalar>
using BlockOf = Array<Word, H::block_bytes / sizeof(typename H::Scalar)>;

/// Stand-ins for the readers and stores that builders pass.
struct AnyReader {
  template <class Block>
  MERKLIZE_INLINE void operator()(Block& /*block*/, u32 /*bytes*/) const {}
};
struct AnyStore {
  template <class Words>
  MERKLIZE_INLINE void load(u32 /*offset*/, Words& /*words*/) const {}
  template <class Words>
  MERKLIZE_INLINE void save(u32 /*offset*/, const Words& /*words*/) const {}
};

template <class H>
concept HasScalar = std::same_as<typename H::Scalar, u32> || std::same_as<typename H::Scalar, u64>;
template <class H>
concept HasBlockBytes = H::block_bytes % 8 == 0 && H::block_bytes > 0 && H::block_bytes <= 256;
template <class H>
concept HasDigestBytes = H::digest_bytes % 8 == 0 && H::digest_bytes >= 16 && H::digest_bytes <= 32;
template <class H>
concept HasBindsLength = std::same_as<decltype(H::binds_length), const bool>;
template <class H>
concept HasElementBytes = H::element_bytes > 0 && 8 % H::element_bytes == 0;
template <class H>
concept HasCost = H::cost > 0;

template <class H>
concept HasLeaf = requires(const H hash, AnyReader read) {
  { hash.template leaf<typename H::Scalar>(read, u32{}) } -> std::same_as<DigestOf<H>>;
};
template <class H>
concept HasNode = requires(const H hash, const DigestOf<H> digest) {
  { hash.node(digest, digest) } -> std::same_as<DigestOf<H>>;
};
template <class H>
concept HasFinish = requires(const H hash, const DigestOf<H> digest) {
  { hash.finish(digest) } -> std::same_as<DigestOf<H>>;
};
template <class H>
concept HasIsCanonical = requires(const u8* bytes, std::size_t size) {
  { H::is_canonical(bytes, size) } -> std::same_as<bool>;
};

/// A hash is passed to kernels by value.
template <class H>
concept IsSmallValue = std::default_initializable<H> && std::is_trivially_copyable_v<H> && sizeof(H) <= 128;

template <class H>
concept TreeHash = HasScalar<H> && HasBlockBytes<H> && HasDigestBytes<H> && HasBindsLength<H> && HasElementBytes<H> &&
                   HasCost<H> && HasLeaf<H> && HasNode<H> && HasFinish<H> && HasIsCanonical<H> && IsSmallValue<H>;

/// Fails to compile, and names what H lacks, unless it is a tree hash.
template <class H>
consteval bool require_tree_hash() {
  static_assert(HasScalar<H>, "a tree hash needs `using Scalar`, which is u32 or u64");
  static_assert(HasBlockBytes<H>, "a tree hash needs `block_bytes`, a multiple of 8 up to 256");
  static_assert(HasDigestBytes<H>, "a tree hash needs `digest_bytes`, which is 16, 24 or 32");
  static_assert(HasBindsLength<H>, "a tree hash needs `static constexpr bool binds_length`");
  static_assert(HasElementBytes<H>, "a tree hash needs `element_bytes`, which is 1, 2, 4 or 8");
  static_assert(HasCost<H>, "a tree hash needs `cost`, of at least 1");
  static_assert(HasLeaf<H>, "a tree hash needs `leaf<Word>(read, length) const`, which gives a digest");
  static_assert(HasNode<H>, "a tree hash needs `node(left, right) const`, which gives a digest");
  static_assert(HasFinish<H>, "a tree hash needs `finish(digest) const`, which gives a digest");
  static_assert(HasIsCanonical<H>, "a tree hash needs `static bool is_canonical(bytes, size)`");
  static_assert(IsSmallValue<H>, "a tree hash must be default-constructible, trivially copyable and at most 128 bytes");
  return TreeHash<H>;
}

}  // namespace merklize::hash
