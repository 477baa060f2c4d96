// Makes a tree hash of an ordinary one: a leaf is the hash of its bytes, and a parent is the hash of its children.
#pragma once

#include <utility>

#include "merklize/hash/message.hpp"

namespace merklize::hash {

/// The output of a hash that has nothing to give but its digest.
template <class Digest>
struct FixedOutput {
  Digest words;
  [[nodiscard]] MERKLIZE_INLINE Digest digest() const { return words; }
};

/// A reader derives from this if its code is so short that a hash may call it from several places.
struct ShortReader {};
/// A short reader that leaves room in a GPU's instruction cache for only two copies of the hash.
struct SparingReader : ShortReader {};
/// One whose lengths also differ among a warp's threads, which must then all run the same copies.
struct DivergentReader : SparingReader {};

/// The base of an ordinary hash `Self`, whose blocks and digests are little-endian words of `ScalarType`.
///
/// `Self` adds the traits of contract.hpp, and these members:
/// - `start<Word>()` gives a state, and `absorb(state, block)` takes each block but the last.
/// - `absorb_last(state, block, bytes)` takes the last, which is zero past `bytes`. It gives an output with `digest()`.
///   It may take a fourth argument, `const Word& missing = {}`, so that messages of different lengths share a
///   CPU's vector: each lane's block then has `bytes - missing`. If the hash pads, all or none have room for 8 more
///   bytes after the first of the padding.
/// - `save(state)` gives the state's words, and `restore(words, bytes)` the state again, after that many bytes.
template <class Self, class ScalarType, unsigned BlockBytes, unsigned DigestBytes>
class OrdinaryHash {  // NOLINT(bugprone-crtp-constructor-accessibility): hashes with no members are aggregates
 public:
  using Ordinary = Self;
  using OrdinaryRoles = OrdinaryHash;
  using Scalar = ScalarType;
  static constexpr unsigned block_bytes = BlockBytes;
  static constexpr unsigned digest_bytes = DigestBytes;
  static constexpr unsigned block_words = BlockBytes / sizeof(Scalar);
  static constexpr unsigned digest_words = DigestBytes / sizeof(Scalar);
  /// The last block is never full: a message of whole blocks ends with an empty one, for the padding.
  static constexpr bool pads = false;
  /// The output also has `next_block()`, which gives as many blocks as are wanted.
  static constexpr bool extendable = false;
  /// It has `absorb_either(state, block, bytes, is_last)`, which takes any block and gives the digest after the last.
  static constexpr bool absorbs_either = false;
  /// The hash is made from a key, or from none.
  static constexpr bool takes_key = false;
  /// Above zero, the blocks form chunks of this size, which are hashed apart and joined. It is for BLAKE3 and
  /// the hashes that derive from it, since builders then call BLAKE3's own members.
  static constexpr unsigned chunk_bytes = 0;

  template <class Word = Scalar>
  using Block = Array<Word, block_words>;
  template <class Word = Scalar>
  using Digest = Array<Word, digest_words>;

  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> leaf(Reader& read, u32 length) const {
    if constexpr (std::is_base_of_v<ShortReader, Reader>) {
      return self().template unrolled_leaf<Word>(read, length);
    } else {
      return looped_leaf<Word>(read, length);
    }
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> node(const Digest<Word>& left, const Digest<Word>& right) const {
    return pair(self(), left, right);
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> finish(const Digest<Word>& digest) const {
    return digest;
  }

  static bool is_canonical(const u8* /*bytes*/, std::size_t /*size*/) { return true; }

  /// A chunked hash keeps the subtrees that wait for a sibling after its state.
  static constexpr u32 saved_bytes(u32 leaf_bytes) {
    u32 states = 1;
    if constexpr (Self::chunk_bytes > 0) {
      for (u32 before_last = (leaf_bytes - 1) / Self::chunk_bytes; before_last > 0; before_last /= 2) ++states;
    }
    return states * static_cast<u32>(sizeof(SavedOf<Self, Scalar>));
  }

  template <class Word, class Store, class Reader>
  MERKLIZE_INLINE Digest<Word> resume(Store& store, Reader& read, u32 done, u32 length, bool is_last) const {
    SavedOf<Self, Word> saved = self().save(self().template start<Word>());
    if (done > 0) store.load(0, saved);
    auto state = self().restore(saved, done);
    const u32 end = done + length;
    MERKLIZE_KEEP_LOOP
    for (; is_last || done < end; done += BlockBytes) {
      Block<Word> block;
      const u32 bytes = smaller(end - done, BlockBytes);
      read(block, bytes);
      const bool ends_leaf = is_last && end - done <= BlockBytes - (Self::pads ? 1 : 0);
      if constexpr (Self::chunk_bytes > 0) {
        if (ends_leaf || (done + BlockBytes) % Self::chunk_bytes == 0) {
          const u32 chunk = done / Self::chunk_bytes;
          const auto output = join_chunk<Word>(store, self().absorb_last(state, block, bytes), chunk, ends_leaf);
          if (ends_leaf) return output.digest();
          state = self().template start<Word>(chunk + 1);
          continue;
        }
      } else if constexpr (Self::absorbs_either) {
        const Digest<Word> digest = self().absorb_either(state, block, bytes, ends_leaf);
        if (ends_leaf) return digest;
        continue;
      } else if (ends_leaf) {
        return self().absorb_last(state, block, bytes).digest();
      }
      self().absorb(state, block);
    }
    store.save(0, self().save(state));
    return {};
  }

  /// The leaf for a short reader. A hash hides this with any faster form that it has.
  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> unrolled_leaf(Reader& read, u32 length) const {
    return looped_leaf<Word>(read, length);
  }

 protected:
  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> looped_leaf(Reader& read, u32 length) const {
    return read_message<Word, leaf_chunk_depth>(self(), read, length).digest();
  }

 private:
  template <class H, class Word>
  using SavedOf = decltype(std::declval<const H&>().save(std::declval<const H&>().template start<Word>()));

  [[nodiscard]] MERKLIZE_INLINE const Self& self() const { return static_cast<const Self&>(*this); }

  /// Joins a chunk with the subtrees that it completes. The subtree of 2^k chunks waits in place k + 1 of the store.
  template <class Word, class Store, class Output>
  MERKLIZE_INLINE Output join_chunk(Store& store, Output output, u32 chunk, bool is_last) const {
    constexpr u32 chain_bytes = sizeof(SavedOf<Self, Scalar>);
    MERKLIZE_KEEP_LOOP
    for (u32 at = chain_bytes; !is_last || chunk > 0; at += chain_bytes, chunk /= 2) {
      if (is_last && chunk % 2 == 0) continue;
      const auto right = output.chain();
      if (chunk % 2 == 0) {
        store.save(at, right);
        break;
      }
      SavedOf<Self, Word> left;
      store.load(at, left);
      output = self().parent(left, right);
    }
    return output;
  }
};

}  // namespace merklize::hash
