// The sets, hashes and inputs that Poseidon2 is tested with, on both devices.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "poseidon2/oracle.hpp"

namespace merklize::test {

/// The same index always gives the same 64 random bits. This is SplitMix64.
MERKLIZE_INLINE constexpr u64 random_bits(u64 index) {
  u64 x = (index + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// Any 32 bits, but one time in four a word at the edge of the field or of the type.
MERKLIZE_INLINE u32 awkward_word(u64 index, u32 p) {
  const u64 bits = random_bits(index);
  const u32 anchor = (bits >> 32) % 3 * p;
  return bits >> 62 == 0 ? anchor + static_cast<u32>(bits) % 3 - 1 : static_cast<u32>(bits);
}

inline std::vector<u32> awkward_words(u64 count, u32 p) {
  std::vector<u32> words(count);
  for (u64 i = 0; i < count; ++i) words[i] = awkward_word(i, p);
  return words;
}

/// States, one after another: each extreme word in each place among copies of each other, and then awkward ones.
inline std::vector<u32> test_states(unsigned width, u32 p, unsigned count) {
  std::vector<u32> words = awkward_words(u64{count} * width, p);
  const auto extremes = {0U, 1U, p - 1, p, 2 * p - 1, 2 * p, ~0U};
  u64 at = 0;
  for (const u32 around : extremes) {
    for (const u32 odd_one : extremes) {
      for (unsigned i = 0; i < width * width; ++i) words.at(at++) = i / width == i % width ? odd_one : around;
    }
  }
  return words;
}

constexpr poseidon2::RoundConstants arbitrary_constants() {
  poseidon2::RoundConstants constants{};
  for (unsigned i = 0; i < poseidon2::RoundConstants::size; ++i) constants[i] = static_cast<u32>(random_bits(i));
  return constants;
}

/// Shaped like Ziren's: Plonky3's matrices, fewer rounds, and a table of 32-bit numbers that are not reduced.
struct OwnTable {
  static constexpr poseidon2::Outline outline{poseidon2::koala_bear, 16, 3, 13, poseidon2::Block::a};
  static constexpr poseidon2::Parameters parameters{outline, poseidon2::plonky3_diagonal(outline), 1,
                                                    arbitrary_constants()};
};

/// What no built-in set combines: the larger field with the larger block and S-box, a scale with twins, and factors at
/// the limits of each shortcut.
struct Strained {
  static constexpr u32 p = poseidon2::koala_bear;
  static constexpr poseidon2::Parameters parameters{
      {p, 24, 7, 6, poseidon2::Block::b},
      {p - 1, 0,     p - 1, 1,       1,     34,  35,    36, 43690, 43691, 65536, 65537,
       16255, 16256, 209,   p - 209, p - 2, ~0U, p / 2, 5,  p - 5, 127,   p - 4, 7},
      123456789,
      arbitrary_constants()};
};

using Poseidon2Sets = testing::Types<poseidon2::BabyBear16, poseidon2::BabyBear24, poseidon2::KoalaBear16,
                                     poseidon2::KoalaBear24, poseidon2::Sp1, poseidon2::Risc0, OwnTable, Strained>;
using Poseidon2Hashes = testing::Types<hash::Poseidon2BabyBear, hash::Poseidon2BabyBear24, hash::Poseidon2KoalaBear,
                                       hash::Poseidon2KoalaBear24, hash::Poseidon2Sp1, hash::Poseidon2Risc0>;

/// A whole permutation by the library, from any words to canonical ones.
template <class Arithmetic, class Holder, class Words>
MERKLIZE_INLINE void permute_words(const Holder& holder, Words& words) {
  for (auto& word : words.items) word = Arithmetic::admit(word);
  auto state = poseidon2::Rounds<Arithmetic>::permute(holder, words);
  for (unsigned i = 0; i < Words::size; ++i)
    words[i] = Arithmetic::canonical(poseidon2::Rounds<Arithmetic>::settle(state[i]));
}

/// A leaf by one thread.
template <class H>
MERKLIZE_INLINE FieldDigest leaf_of(const u32* row, unsigned count) {
  auto read = [&](Array<u32, H::block_bytes / 4>& block, u32 bytes) {
    for (unsigned i = 0; i < H::block_bytes / 4; ++i) block[i] = 4 * i < bytes ? *row++ : 0;
  };
  return H().template leaf<u32>(read, 4 * count);
}

/// A node by one thread, from sixteen words.
template <class H>
MERKLIZE_INLINE FieldDigest node_of(const u32* pair) {
  Array<FieldDigest, 2> children;
  memcpy(&children, pair, sizeof children);
  return H().finish(H().node(children[0], children[1]));
}

}  // namespace merklize::test
