// Poseidon2 over a 31-bit field, as the tree hash of Plonky3, SP1, OpenVM and RISC Zero.
//
// An element is a little-endian word in Montgomery form, x * 2^32 mod p, and a digest is eight of them. A leaf is a
// sponge that overwrites its rate and has no padding, and a node is one permutation, truncated. Neither binds a length
// or tells a leaf from a node, so a verifier must know the tree's shape.
//
// A prover with constants of its own gets the same code from its table:
//
//   struct MySet {
//     static constexpr poseidon2::Outline outline{poseidon2::koala_bear, 16, 3, 13, poseidon2::Block::a};
//     static constexpr poseidon2::Parameters parameters{outline, poseidon2::plonky3_diagonal(outline), 1, {...}};
//   };
//   using MyHash = Poseidon2<MySet>;
#pragma once

#include "merklize/detail/poseidon2/integers.hpp"
#include "merklize/detail/poseidon2/quotients.hpp"
#include "merklize/detail/poseidon2/sets.hpp"
#include "merklize/detail/poseidon2/sponge.hpp"
#include "merklize/detail/poseidon2/team.hpp"
#include "merklize/detail/poseidon2/whole_state.hpp"

namespace merklize::hash {

/// The rate is all of the leaves' permutation but eight elements. `Word` is u32, or lanes with one message in each.
template <class LeafSet, class NodeSet = LeafSet, poseidon2::ShortGroup Short = poseidon2::ShortGroup::keeps,
          bool UsesDoubles = false, bool Unrolled = false>
class Poseidon2 {
  static constexpr poseidon2::Outline leaves = poseidon2::outline_of<LeafSet>, nodes = poseidon2::outline_of<NodeSet>;
  static_assert(leaves.modulus == nodes.modulus, "leaves and nodes must be over one field");
  static constexpr unsigned rate = leaves.width - poseidon2::digest_elements;

  template <class Set, class Word>
  using Arithmetic =
      std::conditional_t<UsesDoubles && std::is_same_v<Word, u32> && poseidon2::QuotientBounds<Set>::hold,
                         poseidon2::Quotients<Set>, poseidon2::Integers<Set, Word>>;
  template <class Set, class Word>
  using Sponge = poseidon2::Sponge<Arithmetic<Set, Word>, poseidon2::WholeState<Arithmetic<Set, Word>, Unrolled>>;

 public:
  using Scalar = u32;
  static constexpr unsigned element_bytes = 4;
  static constexpr unsigned block_bytes = rate * element_bytes;
  static constexpr unsigned digest_bytes = poseidon2::digest_elements * element_bytes;
  /// The time of a node on a GPU, in BLAKE3 compressions. The formula is fitted to the built-in sets on Hopper.
  static constexpr unsigned cost = (nodes.width * (nodes.degree + nodes.width) + 30) / (UsesDoubles ? 62 : 46);
  static constexpr bool binds_length = false;
  static constexpr u32 modulus = leaves.modulus;

  /// The permutation needs all the registers that so few threads on a multiprocessor leave it.
  static constexpr unsigned resident_threads = 512;

  /// The same hash, faster on a GPU whose FP64 unit has half the rate of its FP32 unit, and far slower on any other.
  using OnFastDoubles = Poseidon2<LeafSet, NodeSet, Short, true>;
  [[nodiscard]] MERKLIZE_INLINE OnFastDoubles on_fast_doubles() const { return {}; }

  /// That form for a kernel that only makes parents, whose instruction cache has room for the shortest rounds unrolled.
  [[nodiscard]] MERKLIZE_INLINE auto unrolled_on_fast_doubles() const {
    return Poseidon2<LeafSet, NodeSet, Short, true,
                     nodes.width == 16 && nodes.degree == 3 && poseidon2::QuotientBounds<NodeSet>::hold>();
  }

#ifdef __CUDACC__
  template <unsigned Threads>
  using TeamOf = poseidon2::Team<Arithmetic<LeafSet, u32>, Arithmetic<NodeSet, u32>, rate, Short, Threads>;
  /// For layers and matrices too small to fill the card.
  using Team = TeamOf<8>;
  [[nodiscard]] __device__ Team team() const { return {}; }
#endif

  /// The digest of a row of `length` bytes, which must be whole elements. `read(block, bytes)` fills an array of
  /// `block_bytes / 4` words with the row's next `bytes` bytes, and zeros after them. Here and in `node`, a word of
  /// `modulus` or more stands for its remainder, and the digest's words are below `modulus`.
  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Array<Word, 8> leaf(Reader& read, u32 length) const {
    return Sponge<LeafSet, Word>::template leaf<rate, Short>({}, read, length);
  }

  static constexpr u32 saved_bytes(u32 /*leaf_bytes*/) { return leaves.width * element_bytes; }

  template <class Word, class Store, class Reader>
  MERKLIZE_INLINE Array<Word, 8> resume(Store& store, Reader& read, u32 done, u32 length, bool is_last) const {
    return Sponge<LeafSet, Word>::template resume<rate, Short>({}, store, read, done, length, is_last);
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Array<Word, 8> node(const Array<Word, 8>& left, const Array<Word, 8>& right) const {
    return Sponge<NodeSet, Word>::node({}, left, right);
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Array<Word, 8> finish(const Array<Word, 8>& digest) const {
    return digest;
  }

  /// Whether the bytes are whole elements, each below `modulus`. A verifier must accept no others.
  [[nodiscard]] MERKLIZE_INLINE static bool is_canonical(const u8* bytes, std::size_t size) {
    if (size % element_bytes != 0) return false;
    for (std::size_t at = 0; at < size; at += element_bytes) {
      u32 word = 0;
      memcpy(&word, bytes + at, sizeof word);
      if (word >= modulus) return false;
    }
    return true;
  }
};

/// Plonky3's default over BabyBear, and OpenVM's hash.
using Poseidon2BabyBear = Poseidon2<poseidon2::BabyBear16>;
using Poseidon2BabyBear24 = Poseidon2<poseidon2::BabyBear24, poseidon2::BabyBear16>;
using Poseidon2KoalaBear = Poseidon2<poseidon2::KoalaBear16>;
using Poseidon2KoalaBear24 = Poseidon2<poseidon2::KoalaBear24, poseidon2::KoalaBear16>;
using Poseidon2Sp1 = Poseidon2<poseidon2::Sp1>;
using Poseidon2Risc0 = Poseidon2<poseidon2::Risc0, poseidon2::Risc0, poseidon2::ShortGroup::zeroes>;

}  // namespace merklize::hash
