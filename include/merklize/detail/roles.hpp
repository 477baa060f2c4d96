// A hash as a tree uses it. Builders, openers and the verifier all make their digests here.
#pragma once

#include <numeric>

#include "merklize/detail/rules.hpp"
#include "merklize/hash.hpp"
#include "merklize/hash/contract.hpp"
#include "merklize/hash/ordinary.hpp"

namespace merklize::detail {

using hash::BlockOf;
using hash::DigestOf;
using hash::leaf_chunk_depth;

// A type that derives from a hash may replace a role, and must then lose every shortcut for that role. The type of a
// pointer to a member names the class that declares it, which tells whether a role was replaced.

template <class Class, class Member>
Class owner_of(Member Class::*);
template <class H>
using LeafOwner = decltype(owner_of(&H::template leaf<typename H::Scalar, hash::AnyReader>));
template <class H>
using NodeOwner = decltype(owner_of(&H::template node<typename H::Scalar>));
template <class H>
using FinishOwner = decltype(owner_of(&H::template finish<typename H::Scalar>));

/// A leaf is the ordinary hash of its bytes.
template <class H>
concept OrdinaryLeaf = std::same_as<LeafOwner<H>, typename H::OrdinaryRoles>;
/// A parent is the ordinary hash of its children.
template <class H>
concept OrdinaryNode = std::same_as<NodeOwner<H>, typename H::OrdinaryRoles>;
/// `finish` changes nothing.
template <class H>
concept OrdinaryFinish = std::same_as<FinishOwner<H>, typename H::OrdinaryRoles>;

template <class H>
concept ChunkedLeaf = OrdinaryLeaf<H> && H::Ordinary::chunk_bytes > 0;
template <class H>
concept Extendable = OrdinaryLeaf<H> && OrdinaryFinish<H> && H::Ordinary::extendable;
template <class H>
concept Keyable = H::takes_key && std::constructible_from<H, Array<u32, 8>>;
template <class H>
concept Resumable =
    std::same_as<LeafOwner<H>,
                 decltype(owner_of(&H::template resume<typename H::Scalar, hash::AnyStore, hash::AnyReader>))>;

/// One class declares both roles and this member, which is a shortcut for them.
template <class H, class Member>
concept ShortcutOfRoles =
    std::same_as<LeafOwner<H>, NodeOwner<H>> && std::same_as<LeafOwner<H>, decltype(owner_of(Member{}))>;
template <class H>
concept HasFastDoubles = ShortcutOfRoles<H, decltype(&H::on_fast_doubles)>;

/// A node is two blocks, the second of which is only padding.
template <class H>
constexpr bool has_long_nodes() {
  if constexpr (OrdinaryNode<H>) return H::Ordinary::pads && H::block_bytes <= 2 * H::digest_bytes;
  return false;
}

/// Variants choose among forms of a hash's leaf and node that give the same digests.
struct AsWritten {
  template <class H>
  MERKLIZE_INLINE static const H& of(const H& hash) {
    return hash;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
};

/// For a kernel whose warps seldom wait.
struct ForBusyWarps {
  template <class H>
  MERKLIZE_INLINE static decltype(auto) of(const H& hash) {
    if constexpr (OrdinaryLeaf<H> && OrdinaryNode<H> && requires { hash.for_busy_warps(); }) {
      return hash.for_busy_warps();
    } else {
      return AsWritten::of(hash);
    }
  }
};

struct OnFastDoubles {
  template <class H>
  MERKLIZE_INLINE static auto of(const H& hash) {
    return hash.on_fast_doubles();
  }
};

/// The same for a kernel that only makes parents.
struct ForParentsOnFastDoubles {
  template <class H>
  MERKLIZE_INLINE static auto of(const H& hash) {
    if constexpr (requires { requires ShortcutOfRoles<H, decltype(&H::unrolled_on_fast_doubles)>; }) {
      return hash.unrolled_on_fast_doubles();
    } else {
      return hash.on_fast_doubles();
    }
  }
};

/// Whether `a` comes after `b` as a string of bytes.
template <class Words>
MERKLIZE_INLINE bool sorts_after(const Words& a, const Words& b) {
  Array<Array<u32, sizeof(Words) / 4>, 2> words;
  memcpy(&words[0], &a, sizeof a);
  memcpy(&words[1], &b, sizeof b);
  bool after = false;
  MERKLIZE_UNROLL
  for (unsigned i = words[0].size; i > 0; --i) {
    if (words[0][i - 1] != words[1][i - 1])
      after = hash::swap_bytes32(words[0][i - 1]) > hash::swap_bytes32(words[1][i - 1]);
  }
  return after;
}

/// H with its key and its mask. Every variant has the same members, so one value serves as the argument of any kernel.
template <class H, Features Needed, class Variant = AsWritten>
class Roles {
 public:
  using Type = H;
  using Scalar = typename H::Scalar;
  static constexpr Features features = Needed;
  static constexpr unsigned block_bytes = H::block_bytes;
  static constexpr unsigned digest_bytes = H::digest_bytes;
  template <class Word = Scalar>
  using Block = BlockOf<H, Word>;
  template <class Word = Scalar>
  using Digest = DigestOf<H, Word>;

  static_assert(!Needed.lifts || (Resumable<H> && !ChunkedLeaf<H>), "a shared prefix is one saved state");
  static_assert(!Needed.tags || OrdinaryNode<H>, "a tagged node is the ordinary hash of its tag and its children");
  static_assert(!Needed.pieces || OrdinaryLeaf<H>);

  explicit Roles(const HashFunction& function) : hash_(keyed(function)), masks_(function.mask ? 1 : 0) {
    memset(&mask_, function.mask ? 0 : 0xff, sizeof mask_);
    if (!function.mask) return;
    const auto [end, kept] = *function.mask;
    memset(reinterpret_cast<u8*>(&mask_) + (end == Mask::End::first ? 0 : sizeof mask_ - kept), 0xff, kept);
  }

  /// The hash without its roles, for code that shares out the parts of one leaf or node.
  [[nodiscard]] MERKLIZE_INLINE const auto& ordinary() const { return static_cast<const typename H::Ordinary&>(hash_); }

  [[nodiscard]] MERKLIZE_INLINE decltype(auto) variant() const { return Variant::of(hash_); }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> finish(const Digest<Word>& unfinished) const {
    return masked(hash_.finish(unfinished));
  }

  [[nodiscard]] MERKLIZE_INLINE const Digest<>& mask() const { return mask_; }

  /// The reader gives any tag.
  template <class Word = Scalar, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> leaf(Reader& read, u32 length) const {
    Digest<Word> digest = hash_.finish(variant().template leaf<Word>(read, length));
    // A node's mask merges with its last XORs, but a leaf's cannot. Unlike an `if`, a loop stays a branch on a GPU.
    MERKLIZE_KEEP_LOOP
    for (u32 turn = 0; H::binds_length && turn < masks_; ++turn) digest = masked(digest);
    return digest;
  }

  /// The leaf's digest if these are its last bytes.
  template <class Word = Scalar, class Store, class Reader>
  MERKLIZE_INLINE Digest<Word> resume(Store& store, Reader& read, u32 done, u32 length, bool is_last) const {
    return finish(variant().template resume<Word>(store, read, done, length, is_last));
  }

  /// The hash of the digests of a leaf's pieces. With a short reader, there are at most `few_pieces`.
  template <class Reader>
  [[nodiscard]] MERKLIZE_INLINE Digest<> leaf_in_pieces(const LeafRule& rule, Reader& read, u32 length) const {
    if constexpr (std::is_base_of_v<hash::ShortReader, Reader>) {
      return leaf_in_few_pieces(rule.longest_piece(), read, length);
    } else {
      constexpr unsigned depth_of_1024_digests = 5;
      PieceDigests<Reader> digests{*this, read, rule.longest_piece(), length};
      const u32 bytes = rule.pieces(length) * digest_bytes;
      return finish(hash::read_message<Scalar, depth_of_1024_digests>(ordinary(), digests, bytes).digest());
    }
  }

  /// Vector lanes cannot choose an order, so their caller sorts the children.
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> node(NodeRule rule, Digest<Word> left, Digest<Word> right) const {
    if constexpr (!std::is_class_v<Word> && H::binds_length) {
      if (__builtin_expect(rule == NodeRule::sorted, 0) && sorts_after(left, right)) {
        const Digest<Word> greater = left;
        left = right;
        right = greater;
      }
    }
    if constexpr (Needed.tags) {
      if (rule == NodeRule::tagged) return finish(tagged_node(left, right));
    }
    return finish(variant().node(left, right));
  }

 private:
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> masked(Digest<Word> digest) const {
    if constexpr (H::binds_length) {
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < digest.size; ++i) digest[i] = digest[i] & Word(mask_[i]);
    }
    return digest;
  }

  /// Reads a leaf's pieces, and then the digests that it has kept of them.
  template <class Reader>
  struct PiecesThenDigests : hash::SparingReader {
    Reader& read;
    const Scalar* digests = nullptr;

    MERKLIZE_INLINE void operator()(Block<>& block, u32 bytes) {
      if (digests == nullptr) return read(block, bytes);
      MERKLIZE_UNROLL
      for (Scalar& word : block.items) word = *digests++;
    }
  };

  /// The digests are hashed as one more piece, since one copy of the hash stays in a GPU's instruction cache.
  template <class Reader>
  [[nodiscard]] MERKLIZE_INLINE Digest<> leaf_in_few_pieces(u32 piece_bytes, Reader& read, u32 length) const {
    alignas(16) Array<Scalar, few_pieces * Digest<>::size + Block<>::size> digests;
    PiecesThenDigests<Reader> either{{}, read};
    MERKLIZE_KEEP_LOOP
    for (u32 kept = 0, bytes = smaller(length, piece_bytes);;) {
      const Digest<> digest = leaf(either, bytes);
      if (either.digests != nullptr) return digest;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < digest.size; ++i) digests[kept + i] = digest[i];
      kept += digest.size;
      length -= bytes;
      bytes = smaller(length, piece_bytes);
      if (length > 0) continue;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Block<>::size; ++i) digests[kept + i] = 0;
      either.digests = &digests[0];
      bytes = kept * sizeof(Scalar);
    }
  }

  /// Reads the digests of a leaf's pieces, as it makes them.
  template <class Reader>
  struct PieceDigests {
    static constexpr unsigned block_words = Block<>::size;
    static constexpr unsigned digest_words = Digest<>::size;
    static constexpr unsigned step = std::gcd(block_words, digest_words);

    const Roles& roles;
    Reader& read;
    u32 piece_bytes;
    u32 left;
    u32 queued = 0;
    Array<Scalar, block_words + digest_words> queue{};

    MERKLIZE_INLINE void operator()(Block<>& block, u32 bytes) {
      MERKLIZE_KEEP_LOOP
      for (; queued * sizeof(Scalar) < bytes; queued += digest_words) {
        const u32 piece = smaller(left, piece_bytes);
        left -= piece;
        enqueue(roles.leaf(read, piece));
      }
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < block_words; ++i) block[i] = i < queued ? queue[i] : 0;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < digest_words; ++i) queue[i] = queue[block_words + i];
      queued -= static_cast<u32>(bytes / sizeof(Scalar));
    }

    /// Every place is tried in turn, since a variable index would take the queue out of registers.
    MERKLIZE_INLINE void enqueue(const Digest<>& digest) {
      MERKLIZE_UNROLL
      for (unsigned at = 0; at < block_words; at += step) {
        MERKLIZE_UNROLL
        for (unsigned i = 0; i < digest_words; ++i) queue[at + i] = at == queued ? digest[i] : queue[at + i];
      }
    }
  };

  static H keyed(const HashFunction& function) {
    if constexpr (Keyable<H>) {
      if (function.key) {
        Array<u32, 8> words{};
        memcpy(&words, function.key->data(), sizeof words);
        return H(words);
      }
    }
    return H();
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> tagged_node(const Digest<Word>& left, const Digest<Word>& right) const {
    static_assert(sizeof(Scalar) == 4);
    constexpr unsigned size = 2 * Digest<Word>::size + 1;
    const auto children = hash::join<size>(left, right);
    Array<Word, size> tagged;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i)
      tagged[i] = children[i] << 8 | (i == 0 ? Word(1) : children[(i - 1) % size] >> 24);
    return hash::output_of_words<1 + 2 * digest_bytes>(ordinary(), tagged).digest();
  }

  H hash_;
  Digest<> mask_;
  u32 masks_;
};

template <class H>
constexpr HashInfo describe(Hash id, std::string_view name) {
  HashInfo info{.hash = id,
                .name = name,
                .digest_bytes = H::digest_bytes,
                .block_bytes = H::block_bytes,
                .chunk_bytes = 0,
                .element_bytes = H::element_bytes,
                .cost = H::cost,
                .modulus = 0,
                .binds_length = H::binds_length,
                .pads = false,
                .extendable = Extendable<H>,
                .takes_key = Keyable<H>};
  if constexpr (OrdinaryLeaf<H>) {
    info.chunk_bytes = H::Ordinary::chunk_bytes;
    info.pads = H::Ordinary::pads;
  }
  if constexpr (requires { H::modulus; }) info.modulus = H::modulus;
  return info;
}

}  // namespace merklize::detail
