// What every hash is written over. A word is a 32- or 64-bit integer, or a vector of them with one message a lane.
// Either has `Word(constant)`, the operators + - ^ & | ~ << >>, and the functions below. The headers of this folder
// link to nothing and work in host and device code alike. All but contract.hpp are C++17.
#pragma once

#include <cstring>
#include <type_traits>

#include "merklize/detail/base.hpp"
#include "merklize/hash/outlined.hpp"

namespace merklize::hash {

#ifdef __CUDACC__
// The host could change these, so the assembler cannot turn a multiplication by one of them into something else.
[[maybe_unused]] static __constant__ u32 opaque_one = 1;
[[maybe_unused]] static __constant__ u32 opaque_half_word = 1U << 16;
#endif

using detail::smaller;

/// `Count` items of `from`, starting at `First`.
template <unsigned First, unsigned Count, class T, unsigned Size>
MERKLIZE_INLINE Array<T, Count> slice(const Array<T, Size>& from) {
  static_assert(First + Count <= Size);
  Array<T, Count> part;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Count; ++i) part[i] = from[First + i];
  return part;
}

/// `left`, then `right`, then zeros up to `Size`.
template <unsigned Size, class T, unsigned Half>
MERKLIZE_INLINE Array<T, Size> join(const Array<T, Half>& left, const Array<T, Half>& right) {
  static_assert(2 * Half <= Size);
  Array<T, Size> both{};
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Half; ++i) {
    both[i] = left[i];
    both[Half + i] = right[i];
  }
  return both;
}

MERKLIZE_INLINE u32 rotate_right(u32 x, unsigned bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(x, x, bits);
#else
  return x >> bits | x << (-bits % 32);
#endif
}

MERKLIZE_INLINE u64 rotate_right(u64 x, unsigned bits) {
#ifdef __CUDA_ARCH__
  const auto low = static_cast<u32>(bits < 32 ? x : x >> 32);
  const auto high = static_cast<u32>(bits < 32 ? x >> 32 : x);
  asm("mov.b64 %0, {%1, %2};" : "=l"(x) : "r"(__funnelshift_r(low, high, bits)), "r"(__funnelshift_r(high, low, bits)));
  return x;
#else
  return x >> bits | x << (-bits % 64);
#endif
}

/// A rotation whose distance a vector word can specialise on.
template <unsigned Bits, class Word>
MERKLIZE_INLINE Word rotate_right(const Word& x) {
  return rotate_right(x, Bits);
}

template <class Word>
MERKLIZE_INLINE Word swap_bytes32(const Word& x) {
#ifdef __CUDA_ARCH__
  return __byte_perm(x, 0, 0x0123);
#else
  return (rotate_right<8>(x) & Word(0xff00ff00)) | (rotate_right<24>(x) & Word(0x00ff00ff));
#endif
}

/// All ones where the words are equal, and zero elsewhere, for choices that vector lanes can make too.
template <class Word>
MERKLIZE_INLINE Word ones_if_equal(const Word& a, const Word& b) {
  if constexpr (std::is_class_v<Word>) {
    return Word::of(reinterpret_cast<typename Word::Raw>(a.raw == b.raw));
  } else {
    return a == b ? ~Word{0} : 0;
  }
}

/// a + b. Hashing saturates a GPU's integer ALU, so there the sum goes to the idle multiply-add unit.
template <class Word>
MERKLIZE_INLINE Word add_aside(const Word& a, const Word& b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Word, u32>) {
    u32 sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(b), "r"(opaque_one), "r"(a));
    return sum;
  }
#endif
  return a + b;
}

/// x rotated by 16 bits. For a 32-bit word on a GPU, it is two steps of the multiply-add unit and none of the ALU.
template <class Word>
MERKLIZE_INLINE Word rotate_16_aside(const Word& x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Word, u32>) return __dp2a_lo(x, 0x100U, x * opaque_half_word);
#endif
  return rotate_right<16>(x);
}

/// a ^ b ^ c, which a GPU does in one instruction only if the compiler is kept from sharing b ^ c.
template <class Word>
MERKLIZE_INLINE Word xor3(const Word& a, const Word& b, const Word& c) {
#ifdef __CUDA_ARCH__
  u64 result;
  asm("{ .reg .b32 a0, a1, b0, b1, c0, c1;"
      "  mov.b64 {a0, a1}, %1; mov.b64 {b0, b1}, %2; mov.b64 {c0, c1}, %3;"
      "  lop3.b32 a0, a0, b0, c0, 0x96; lop3.b32 a1, a1, b1, c1, 0x96;"
      "  mov.b64 %0, {a0, a1}; }"
      : "=l"(result)
      : "l"(a), "l"(b), "l"(c));
  return result;
#else
  return a ^ (b ^ c);
#endif
}

/// XORs `value` into word `index`. It is found by halving, since a variable index would take the words out of
/// registers.
template <unsigned First, unsigned Count, class Word, unsigned Size>
MERKLIZE_INLINE void xor_word(Array<Word, Size>& words, u32 index, const Word& value) {
  if constexpr (Count == 1) {
    words[First] = words[First] ^ value;
  } else if (index < First + Count / 2) {
    xor_word<First, Count / 2>(words, index, value);
  } else {
    xor_word<First + Count / 2, Count - Count / 2>(words, index, value);
  }
}

/// XORs `value` into byte `at` of little-endian words of type `Scalar`. In vector lanes it is byte `at - earlier`.
template <class Scalar, class Word, unsigned Size>
MERKLIZE_INLINE void xor_byte(Array<Word, Size>& words, u32 at, u8 value, [[maybe_unused]] const Word& earlier = {}) {
  if constexpr (std::is_class_v<Word>) {
    const Word first_bit = (Word(at) - earlier) << 3;
    const Word in_word = first_bit & Word(Word::bits - 1);
    const Word shifted = Word::of(Word(value).raw << in_word.raw);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i)
      words[i] = words[i] ^ (shifted & ones_if_equal(first_bit - in_word, Word(i * Word::bits)));
  } else {
    xor_word<0, Size>(words, at / sizeof(Scalar), Word(Scalar{value} << (8 * (at % sizeof(Scalar)))));
  }
}

}  // namespace merklize::hash
