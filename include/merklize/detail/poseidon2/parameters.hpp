// What tells one Poseidon2 permutation from another.
#pragma once

#include "merklize/detail/poseidon2/field.hpp"

namespace merklize::hash::poseidon2 {

inline constexpr unsigned max_width = 24;
inline constexpr unsigned max_partial_rounds = 32;
/// Half come before the partial rounds, and half after.
inline constexpr unsigned full_rounds = 8;

/// The 4 x 4 matrix of the external layer: Plonky3's is A, and the Poseidon2 paper's is B.
enum class Block : u8 { a, b };

MERKLIZE_INLINE constexpr u32 block_entry(Block block, unsigned row, unsigned column) {
  const u64 entries = block == Block::a ? 0x2311'1231'1123'3112 : 0x5713'4611'1357'1146;
  return entries >> (60 - 16 * row - 4 * column) & 15;
}

/// The parameters that are single numbers.
struct Outline {
  /// A prime between 2^32 / 3 and 2^31.
  u32 modulus;
  /// 16 or 24.
  unsigned width;
  /// Of the S-box: 3 or 7.
  unsigned degree;
  unsigned partial_rounds;
  Block block;
};

using Diagonal = Array<u32, max_width>;
/// In the order of use: `width` for each of the first four full rounds, one for each partial round, and `width` for
/// each of the last four.
using RoundConstants = Array<u32, full_rounds * max_width + max_partial_rounds>;

/// A permutation. Its numbers are plain values, not Montgomery words, and stand for their remainders.
///
/// Templates take it as a *set*: a type with a member `static constexpr Parameters parameters`.
struct Parameters {
  Outline outline;
  /// The internal layer takes element i to scale * (the sum of all elements + diagonal[i] * element i).
  Diagonal diagonal;
  u32 scale;
  RoundConstants round_constants;
};

template <class Set, class = void>
inline constexpr Outline outline_of = Set::parameters.outline;

/// A set whose constants take time to work out also has a member `outline`, so that its sizes are known without them.
template <class Set>
inline constexpr Outline outline_of<Set, std::void_t<decltype(Set::outline)>> = Set::outline;

constexpr bool is_supported(const Outline& outline) {
  return outline.modulus > ~0U / 3 && outline.modulus < 1U << 31 && (outline.width == 16 || outline.width == 24) &&
         (outline.degree == 3 || outline.degree == 7) && outline.partial_rounds >= 1 &&
         outline.partial_rounds <= max_partial_rounds;
}

}  // namespace merklize::hash::poseidon2
