// The operations of words.hpp for a word of many lanes: any type with a vector of u32 named `raw`, and `of(raw)`.
// They are inlined into a function that names the instruction set: AVX2 for 32 bytes, and AVX-512 for 64.
#pragma once

#include <utility>

#include "merklize/detail/poseidon2/vectors.hpp"
#include "merklize/detail/poseidon2/words.hpp"

#ifndef __CUDACC__

namespace merklize::hash::poseidon2 {

template <class Word, class = decltype(Word::raw)>
MERKLIZE_INLINE Word broadcast(u32 value) {
  decltype(Word::raw) raw{};
  Vectors<sizeof raw>::broadcast(raw, value);
  return Word::of(raw);
}

/// Nothing writes to it. If it were `const`, GCC would make it again from a scalar at each use, on the vector units.
template <u32 Value, unsigned Bytes>
inline VectorOf<u32, Bytes> constant_lanes = VectorOf<u32, Bytes>{} + Value;

template <class Word, u32 Value, class = decltype(Word::raw)>
MERKLIZE_INLINE Word constant() {
  return Word::of(constant_lanes<Value, sizeof(Word)>);
}

/// The even lanes of two words, multiplied to 64 bits.
template <bool IsSigned, class Word>
MERKLIZE_INLINE Word even_products(const Word& a, const Word& b) {
  const auto left = a.raw;
  const auto right = b.raw;
  decltype(Word::raw) raw{};
  if constexpr (IsSigned) {
    Vectors<sizeof raw>::signed_even_products(raw, left, right);
  } else {
    Vectors<sizeof raw>::even_products(raw, left, right);
  }
  return Word::of(raw);
}

template <class Word>
using EachLane = std::make_index_sequence<sizeof(Word) / 4>;

/// Each odd lane, also in the even lane below it.
template <class Word, std::size_t... I>
MERKLIZE_INLINE Word odd_lanes(const Word& x, std::index_sequence<I...> /*lanes*/) {
  return Word::of(__builtin_shufflevector(x.raw, x.raw, (I | 1)...));
}

template <class Word>
MERKLIZE_INLINE Word odd_lanes(const Word& x) {
  return odd_lanes(x, EachLane<Word>());
}

template <class Word, std::size_t... I>
MERKLIZE_INLINE Word alternating(const Word& even, const Word& odd, std::index_sequence<I...> /*lanes*/) {
  return Word::of(__builtin_shufflevector(even.raw, odd.raw, (I + I % 2 * sizeof...(I))...));
}

/// The even and the odd lanes of a word, each in the low half of 64 bits, where the multiplier wants it.
template <class Word>
struct LaneFactors {
  Word even, odd;
};

/// The same in the high halves, where a reduction leaves them.
template <class Word>
struct LaneProducts {
  Word even, odd;
};

template <class Word, class = decltype(Word::raw)>
MERKLIZE_INLINE LaneFactors<Word> as_factor(const Word& word) {
  return {word, odd_lanes(word)};
}

template <class Word>
MERKLIZE_INLINE LaneFactors<Word> as_factor(const LaneProducts<Word>& products) {
  return {odd_lanes(products.even), odd_lanes(products.odd)};
}

template <class Word>
MERKLIZE_INLINE Word as_word(const LaneProducts<Word>& products) {
  return alternating(odd_lanes(products.even), products.odd, EachLane<Word>());
}

template <class Word, class = decltype(Word::raw)>
MERKLIZE_INLINE Word minus(const Word& a, const Word& b) {
  return Word::of(a.raw - b.raw);
}

template <class Word, class = decltype(Word::raw)>
MERKLIZE_INLINE Word minimum(const Word& a, const Word& b) {
  const auto left = a.raw;
  const auto right = b.raw;
  return Word::of(left < right ? left : right);
}

template <class Word, class = decltype(Word::raw)>
MERKLIZE_INLINE Word low_product(const Word& a, const Word& b) {
  const auto left = a.raw;
  const auto right = b.raw;
  decltype(Word::raw) raw{};
  Vectors<sizeof raw>::low_products(raw, left, right);
  return Word::of(raw);
}

template <class Word, class = decltype(Word::raw)>
MERKLIZE_INLINE Word high_product(const Word& a, const Word& factor) {
  return as_word(LaneProducts<Word>{even_products<false>(a, factor), even_products<false>(odd_lanes(a), factor)});
}

template <u32 P, class Word>
MERKLIZE_INLINE Word even_signed_product(const Word& a, const Word& b) {
  constexpr u32 inverse = inverse_of_word(P);
  const Word product = even_products<true>(a, b);
  return minus(product,
               even_products<true>(even_products<false>(product, constant<Word, inverse>()), constant<Word, P>()));
}

template <u32 P, class Word>
MERKLIZE_INLINE LaneProducts<Word> signed_product(const LaneFactors<Word>& a, const LaneFactors<Word>& b) {
  return {even_signed_product<P>(a.even, b.even), even_signed_product<P>(a.odd, b.odd)};
}

}  // namespace merklize::hash::poseidon2

#endif
