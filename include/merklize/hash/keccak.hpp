// Keccak-f[1600] (FIPS 202) and the sponges over it: Keccak-256, SHA3-256, SHAKE128 and Plonky3's `keccak-u64`.
#pragma once

#include "merklize/hash/ordinary.hpp"

namespace merklize::hash {
namespace keccak {

inline constexpr unsigned rounds = 24;

/// Lane x + 5y of the state.
template <class Word>
using Lanes = Array<Word, 25>;

MERKLIZE_INLINE constexpr Array<u64, rounds> make_round_constants() noexcept {
  Array<u64, rounds> constants{};
  unsigned feedback = 1;
  for (unsigned step = 0; step < 7 * rounds; ++step) {
    constants[step / 7] |= u64{feedback & 1} << ((1U << step % 7) - 1);
    feedback = feedback << 1 ^ (feedback >> 7) * 0x171;
  }
  return constants;
}

inline constexpr Array<u64, rounds> host_round_constants = make_round_constants();
#ifdef __CUDACC__
[[maybe_unused]] static __constant__ const Array<u64, rounds> device_round_constants = make_round_constants();
#endif

MERKLIZE_INLINE u64 round_constant(unsigned index) {
#ifdef __CUDA_ARCH__
  return device_round_constants[index];
#else
  return host_round_constants[index];
#endif
}

/// How far each lane is rotated in a round.
MERKLIZE_INLINE constexpr unsigned left_turn(unsigned lane) {
  constexpr unsigned turns[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                  25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  return turns[lane];
}

template <class Word>
MERKLIZE_INLINE void round(Lanes<Word>& a, unsigned index) {
  Array<Word, 5> parity;
  Array<Word, 5> turned;
  MERKLIZE_UNROLL
  for (unsigned x = 0; x < 5; ++x) {
    parity[x] = xor3(xor3(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
    turned[x] = rotate_right(parity[x], 63);
  }
  // A row of the result at a time, which keeps few words alive where registers are scarce.
  const Lanes<Word> before = a;
  MERKLIZE_UNROLL
  for (unsigned y = 0; y < 5; ++y) {
    Array<Word, 5> row;
    MERKLIZE_UNROLL
    for (unsigned x = 0; x < 5; ++x) {
      const unsigned column = (x + 3 * y) % 5;
      const unsigned from = column + 5 * x;
      const Word mixed = xor3(before[from], parity[(column + 4) % 5], turned[(column + 1) % 5]);
      row[x] = rotate_right(mixed, (64 - left_turn(from)) % 64);
    }
    MERKLIZE_UNROLL
    for (unsigned x = 0; x < 5; ++x) a[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
  }
  const u64 constant = round_constant(index);
#ifdef __CUDA_ARCH__
  // Only the top bit of a constant's high half is ever set, so that half can be added, which spares the integer ALU.
  if constexpr (std::is_same_v<Word, u64>) {
    a[0] = static_cast<u32>(a[0] ^ constant) | u64{static_cast<u32>(a[0] >> 32) + static_cast<u32>(constant >> 32)}
                                                   << 32;
    return;
  }
#endif
  a[0] = a[0] ^ Word(constant);
}

/// Rounds `first` up to `end`, an even number. A loop, since 24 unrolled rounds outgrow a GPU's instruction cache.
template <class Word>
MERKLIZE_INLINE void some_rounds(Lanes<Word>& a, unsigned first, unsigned end) {
  MERKLIZE_KEEP_LOOP
  for (unsigned index = first; index < end; index += 2) {
    round(a, index);
    round(a, index + 1);
  }
}

template <class Word>
MERKLIZE_INLINE void all_rounds(Lanes<Word>& state) {
  // A copy can stay in registers.
  Lanes<Word> a = state;
  some_rounds(a, 0, rounds);
  state = a;
}

template <class Word>
MERKLIZE_INLINE void permute(Lanes<Word>& a) {
  MERKLIZE_OUTLINED(Word, all_rounds<Word>)(a);
}

/// The outer rounds stand apart, so that lanes that go in as zero or come out unused cost nothing.
template <class Word>
MERKLIZE_INLINE Array<Word, 4> permute_to_digest(const Lanes<Word>& state) {
  Lanes<Word> a = state;
  round(a, 0);
  some_rounds(a, 1, rounds - 1);
  round(a, rounds - 1);
  return slice<0, 4>(a);
}

/// A sponge that has taken its last block, and is due a permutation.
template <class Word, unsigned RateWords>
struct Output {
  Lanes<Word> lanes;

  [[nodiscard]] MERKLIZE_INLINE Array<Word, 4> digest() const {
    return MERKLIZE_OUTLINED(IfPortable<Word>, permute_to_digest<Word>)(lanes);
  }

  MERKLIZE_INLINE Array<Word, RateWords> next_block() {
    permute(lanes);
    return slice<0, RateWords>(lanes);
  }
};

/// What the sponges share.
template <class Self, unsigned RateBytes>
struct Sponge : OrdinaryHash<Self, u64, RateBytes, 32> {  // NOLINT(bugprone-crtp-constructor-accessibility)
  static constexpr unsigned element_bytes = 1;
  static constexpr unsigned cost = 8;
  static constexpr unsigned rate = RateBytes / 8;

  template <class Word>
  using State = Lanes<Word>;

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE State<Word> start() const {
    return {};
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE static State<Word> save(const State<Word>& state) {
    return state;
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE static State<Word> restore(const State<Word>& state, u32 /*bytes*/) {
    return state;
  }
};

}  // namespace keccak

/// `Domain` is the first byte of the padding, which alone tells Keccak-256 from SHA3-256.
template <unsigned RateBytes, u8 Domain, bool Extendable = false>
struct KeccakSponge : keccak::Sponge<KeccakSponge<RateBytes, Domain, Extendable>, RateBytes> {
  static constexpr bool binds_length = true;
  static constexpr bool pads = true;
  static constexpr bool extendable = Extendable;
  /// Nothing carries from one bit to the next, so two threads can each take half of every word.
  static constexpr bool is_bitwise = true;
  using keccak::Sponge<KeccakSponge, RateBytes>::rate;

  template <class Word>
  MERKLIZE_INLINE void absorb(keccak::Lanes<Word>& state, const Array<Word, rate>& block) const {
    add_block(state, block);
    keccak::permute(state);
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE keccak::Output<Word, rate> absorb_last(keccak::Lanes<Word> state,
                                                                       Array<Word, rate> block, u32 bytes,
                                                                       const Word& missing = {}) const {
    pad(block, bytes, missing);
    add_block(state, block);
    return {state};
  }

  /// The first block is read straight into the state, which then needs neither clearing nor XORs.
  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Array<Word, 4> unrolled_leaf(Reader& read, u32 length) const {
    keccak::Output<Word, rate> output{};
    MERKLIZE_KEEP_LOOP
    for (take_block(output.lanes, read, length); length >= RateBytes; take_block(output.lanes, read, length)) {
      keccak::permute(output.lanes);
      length -= RateBytes;
    }
    pad(output.lanes, length);
    return output.digest();
  }

 private:
  template <class Word>
  MERKLIZE_INLINE static void add_block(keccak::Lanes<Word>& state, const Array<Word, rate>& block) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < rate; ++i) state[i] = state[i] ^ block[i];
  }

  template <class Word, class Reader>
  MERKLIZE_INLINE static void take_block(keccak::Lanes<Word>& state, Reader& read, u32 length) {
    Array<Word, rate> block;
    read(block, smaller(length, RateBytes));
    add_block(state, block);
  }

  /// XORs in the padding after `bytes`, to the last block or to a state that has taken it.
  template <class Word, unsigned Size>
  MERKLIZE_INLINE static void pad(Array<Word, Size>& words, u32 bytes, const Word& missing = {}) {
    xor_byte<u64>(words, bytes, Domain, missing);
    words[rate - 1] = words[rate - 1] ^ Word(u64{1} << 63);
  }
};

using Keccak256 = KeccakSponge<136, 0x01>;
using Sha3_256 = KeccakSponge<136, 0x06>;
using Shake128 = KeccakSponge<168, 0x1f, true>;

/// Plonky3's padding-free sponge, whose words replace lanes. It is not defined for an empty message.
struct KeccakU64 : keccak::Sponge<KeccakU64, 136> {
  static constexpr bool binds_length = false;
  static constexpr bool is_bitwise = true;

  template <class Word>
  MERKLIZE_INLINE void absorb(State<Word>& state, const Block<Word>& block) const {
    state = absorb_last(state, block, block_bytes).lanes;
    keccak::permute(state);
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE keccak::Output<Word, rate> absorb_last(State<Word> state, const Block<Word>& block,
                                                                       u32 bytes) const {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < rate; ++i) {
      if (8 * i < bytes) state[i] = block[i];
    }
    return {state};
  }
};

}  // namespace merklize::hash
