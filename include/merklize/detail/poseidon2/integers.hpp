// The arithmetic of 32-bit integers, for any GPU, for one word on a CPU and for its lanes. Every value is below p.
#pragma once

#include "merklize/detail/poseidon2/arithmetic.hpp"

namespace merklize::hash::poseidon2 {

/// A factor with its quotient by p in 32 bits after the point, for Shoup's multiplication.
struct IntegerMultiplier {
  u32 factor, over_p;
};

/// The constants of `Integers`, which all its word types share.
template <class SetType>
struct IntegerConstants {
  using Set = SetType;
  using Offset = u32;
  using Multiplier = IntegerMultiplier;

  static constexpr u32 p = outline_of<Set>.modulus;
  static constexpr u32 unit = Field{p}.montgomery_factor();
  static constexpr bool adds_in_box = false;

  /// The sum is then a signed word of magnitude at most p, and needs no correction.
  MERKLIZE_INLINE static constexpr Offset offset(u32 c) { return c - p; }
  MERKLIZE_INLINE static constexpr Multiplier multiplier(u32 c) { return {c, static_cast<u32>((u64{c} << 32) / p)}; }
  MERKLIZE_INLINE static constexpr unsigned lazy_steps(u32 /*factor*/) { return 1; }
  MERKLIZE_INLINE static constexpr bool may_enter_unreduced(u32 /*factor*/) { return false; }
};

template <class Set, class WordType = u32>
class Integers : public IntegerConstants<Set> {
 public:
  using Constants = IntegerConstants<Set>;
  using Word = WordType;
  using Value = Word;
  using Constants::p;

  MERKLIZE_INLINE static Word admit(const Word& word) { return lowered<p>(lowered<p>(word)); }
  MERKLIZE_INLINE static Word canonical(const Word& word) { return word; }
  MERKLIZE_INLINE static Value value(const Word& word) { return word; }
  MERKLIZE_INLINE static Word word(const Value& x) { return x; }

  template <unsigned Shift = 0>
  MERKLIZE_INLINE static Value add(const Value& a, const Value& b) {
    if constexpr (Shift == 0) {
      return lowered<p>(a + b);
    } else {
      return add<Shift - 1>(a, add(b, b));
    }
  }

  MERKLIZE_INLINE static Value subtract(const Value& a, const Value& b) { return raised<p>(minus(a, b)); }

  MERKLIZE_INLINE static Value times(const IntegerMultiplier& by, const Value& x) {
    return shoup_product(x, broadcast<Word>(by.factor), broadcast<Word>(by.over_p));
  }

  template <u32 C>
  MERKLIZE_INLINE static Value times(const Value& x) {
    constexpr unsigned bits = halvings(C);
    if constexpr (C == 1) {
      return x;
    } else if constexpr (C == 2 || C == 4) {
      return times<C / 2>(add(x, x));
    } else if constexpr (bits > 0) {
      // Adding m * p, for the m that clears the low bits, makes the division exact and leaves a result below p.
      constexpr u32 mask = (1U << bits) - 1;
      const Word rounded_up = x + constant<Word, mask>();
      return (rounded_up >> bits) + low_product(~rounded_up & constant<Word, mask>(), constant<Word, (p >> bits)>());
    } else if constexpr (C < p >> 17 && !std::is_same_v<Word, u32>) {
      // The top 15 bits give the quotient, or one less: each of the two truncations loses under a half.
      const Word quotient = low_product(x >> 16, constant<Word, Constants::multiplier(C).over_p>()) >> 16;
      return lowered<p>(low_product(x, constant<Word, C>()) + low_product(quotient, constant<Word, 0 - p>()));
    } else {
      return shoup_product(x, constant<Word, C>(), constant<Word, Constants::multiplier(C).over_p>());
    }
  }

  MERKLIZE_INLINE static Value multiply_add(const IntegerMultiplier& by, const Value& x, const Value& total) {
    return add(total, times(by, x));
  }

  template <u32 C, Step>
  MERKLIZE_INLINE static Value multiply_add(const Value& x, const Value& total) {
    if constexpr (p - C <= 2 || halvings(p - C) > 0) {
      return subtract(total, times<p - C>(x));
    } else {
      return add(total, times<C>(x));
    }
  }

  template <unsigned Twice, unsigned Count>
  MERKLIZE_INLINE static Value total(const Array<Value, Count>& terms) {
    if constexpr (std::is_same_v<Word, u32>) {
      return reduce(integer_sum<Integers, Twice>(terms));
    } else if constexpr (Twice == 0) {
      return sum_in_pairs<0, Count>(terms);
    } else {
      return add<1>(sum_in_pairs<Twice, Count - Twice>(terms), sum_in_pairs<0, Twice>(terms));
    }
  }

  MERKLIZE_INLINE static Value add_offset(const Value& x, u32 offset) { return x + broadcast<Word>(offset); }

  MERKLIZE_INLINE static Value box(const Value& x) {
    Array<Value, 1> alone{x};
    box_each(alone);
    return alone[0];
  }

  /// A CPU cannot see far enough ahead to overlap whole S-boxes, so several take each product together: eight, or the
  /// four that fit the registers of AVX2.
  template <unsigned Size>
  MERKLIZE_INLINE static void box_each(Array<Value, Size>& values) {
    constexpr unsigned most = sizeof(Word) == 32 ? 4 : 8;
    constexpr unsigned batch = Size % most == 0 ? most : Size;
    MERKLIZE_UNROLL
    for (unsigned first = 0; first < Size; first += batch) {
      Array<decltype(as_factor(values[0])), batch> odd_power;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < batch; ++i) odd_power[i] = as_factor(values[first + i]);
      auto even_power = products(odd_power, odd_power);
      if constexpr (degree == 7) {
        odd_power = products(even_power, odd_power);
        even_power = products(even_power, even_power);
      }
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < batch; ++i)
        values[first + i] = raised<p>(as_word(signed_product<p>(even_power[i], odd_power[i])));
    }
  }

  MERKLIZE_INLINE static u64 integer(u32 x) { return x; }
  MERKLIZE_INLINE static u32 from_integer(u64 n) { return reduce(n); }

  /// The top 15 bits of the 39 give the quotient, or one less.
  MERKLIZE_INLINE static u32 reduce(u64 n) {
    const u32 quotient = static_cast<u32>(n >> 24) * static_cast<u32>((u64{1} << 47) / p) >> 23;
    return lowered<p>(static_cast<u32>(n) - quotient * p);
  }

 private:
  static constexpr unsigned degree = outline_of<Set>.degree;

  MERKLIZE_INLINE static Value shoup_product(const Value& x, const Word& factor, const Word& over_p) {
    return lowered<p>(low_product(x, factor) + low_product(high_product(x, over_p), constant<Word, 0 - p>()));
  }

  /// The k for which the factor is 1 / 2^k and 2^k divides p - 1, or zero if there is none.
  MERKLIZE_INLINE static constexpr unsigned halvings(u32 factor) {
    for (unsigned bits = 1; p % (1U << bits) == 1; ++bits) {
      if (factor == p - (p >> bits)) return bits;
    }
    return 0;
  }

  template <class Factors>
  MERKLIZE_INLINE static Factors products(const Factors& a, const Factors& b) {
    Factors result;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Factors::size; ++i) result[i] = as_factor(signed_product<p>(a[i], b[i]));
    return result;
  }

  template <unsigned First, unsigned Count, unsigned Size>
  MERKLIZE_INLINE static Value sum_in_pairs(const Array<Value, Size>& terms) {
    if constexpr (Count == 1) {
      return terms[First];
    } else {
      return add(sum_in_pairs<First, Count / 2>(terms), sum_in_pairs<First + Count / 2, Count - Count / 2>(terms));
    }
  }
};

}  // namespace merklize::hash::poseidon2
