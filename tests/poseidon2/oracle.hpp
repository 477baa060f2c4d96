// Poseidon2 as its definition reads, on plain values in 64 bits. It shares only the parameters with the library.
#pragma once

#include "merklize/hash/poseidon2.hpp"

namespace merklize::test {

namespace poseidon2 = hash::poseidon2;

template <class Set>
class DullPermutation {
 public:
  static constexpr u64 p = poseidon2::outline_of<Set>.modulus;
  static constexpr unsigned width = poseidon2::outline_of<Set>.width;
  using State = Array<u32, width>;

  [[nodiscard]] MERKLIZE_INLINE State of_values(State state) const {
    unsigned used = 0;
    external_layer(state);
    MERKLIZE_KEEP_LOOP
    for (unsigned round = 0; round < 8 + partial_rounds; ++round) {
      if (round >= 4 && round < 4 + partial_rounds) {
        state[0] = box(u64{state[0]} + parameters_.round_constants[used++]);
        internal_layer(state);
      } else {
        for (u32& x : state.items) x = box(u64{x} + parameters_.round_constants[used++]);
        external_layer(state);
      }
    }
    return state;
  }

  /// Takes any 32-bit words.
  [[nodiscard]] MERKLIZE_INLINE State of_words(State state) const {
    for (u32& x : state.items) x = value_of(x);
    state = of_values(state);
    for (u32& x : state.items) x = word_of(x);
    return state;
  }

  MERKLIZE_INLINE static u32 word_of(u64 value) { return (value << 32) % p; }
  MERKLIZE_INLINE static u32 value_of(u64 word) {
    u64 value = word % p;
    for (unsigned halvings = 0; halvings < 32; ++halvings) value = (value + value % 2 * p) / 2;
    return value;
  }

 private:
  static constexpr unsigned degree = poseidon2::outline_of<Set>.degree;
  static constexpr unsigned partial_rounds = poseidon2::outline_of<Set>.partial_rounds;
  static constexpr bool has_block_a = poseidon2::outline_of<Set>.block == poseidon2::Block::a;

  MERKLIZE_INLINE static u32 box(u64 x) {
    x %= p;
    u64 power = x;
    for (unsigned i = 1; i < degree; ++i) power = power * x % p;
    return power;
  }

  MERKLIZE_INLINE static void external_layer(State& state) {
    constexpr u64 a[4][4] = {{2, 3, 1, 1}, {1, 2, 3, 1}, {1, 1, 2, 3}, {3, 1, 1, 2}};
    constexpr u64 b[4][4] = {{5, 7, 1, 3}, {4, 6, 1, 1}, {1, 3, 5, 7}, {1, 1, 4, 6}};
    Array<u64, width> products{};
    Array<u64, 4> sums{};
    for (unsigned i = 0; i < width; ++i) {
      for (unsigned j = 0; j < 4; ++j) products[i] += (has_block_a ? a[i % 4][j] : b[i % 4][j]) * state[i / 4 * 4 + j];
      sums[i % 4] += products[i];
    }
    for (unsigned i = 0; i < width; ++i) state[i] = (products[i] + sums[i % 4]) % p;
  }

  MERKLIZE_INLINE void internal_layer(State& state) const {
    u64 sum = 0;
    for (const u32 x : state.items) sum += x;
    for (unsigned i = 0; i < width; ++i)
      state[i] = (sum + u64{parameters_.diagonal[i]} * state[i]) % p * parameters_.scale % p;
  }

  poseidon2::Parameters parameters_ = Set::parameters;
};

using FieldDigest = Array<u32, 8>;

template <class H>
struct DullHash;

template <class LeafSet, class NodeSet, poseidon2::ShortGroup Short, bool UsesDoubles>
struct DullHash<hash::Poseidon2<LeafSet, NodeSet, Short, UsesDoubles>> {
  static FieldDigest leaf(const u32* row, unsigned count) {
    constexpr bool zeroes = Short == poseidon2::ShortGroup::zeroes;
    typename DullPermutation<LeafSet>::State state{};
    constexpr unsigned rate = DullPermutation<LeafSet>::width - 8;
    for (unsigned first = 0; first < count || (first == 0 && zeroes); first += rate) {
      for (unsigned i = 0; i < rate; ++i) state[i] = first + i < count ? row[first + i] : zeroes ? 0 : state[i];
      state = DullPermutation<LeafSet>().of_words(state);
    }
    return hash::slice<0, 8>(state);
  }

  /// From sixteen words.
  static FieldDigest node(const u32* pair) {
    typename DullPermutation<NodeSet>::State state{};
    for (unsigned i = 0; i < 16; ++i) state[i] = pair[i];
    return hash::slice<0, 8>(DullPermutation<NodeSet>().of_words(state));
  }
};

}  // namespace merklize::test
