// The arithmetic for GPUs with a fast FP64 unit. That unit estimates the quotient of each product by p, and two 32-bit
// multiply-adds then give a remainder exactly. Sums are additions of doubles, and are not reduced.
//
// Why it is exact. An estimate is a * b / p, times 1 - 2^-49, with roundings that together change it by less than
// 2^-50 of itself, and is then rounded down. So it is never above the true quotient, and the remainder that it leaves
// is at least 0 and below p + a * b / 2^48. While that remainder, with whatever is added to it, is below 2^32, the low
// words of a, b and the estimate are enough to find it. Sums and estimates must be below 2^52, to be counts at all.
// Both are asserted for each use, or worked out for each factor in `stays_a_count`.
#pragma once

#include <algorithm>

#include "merklize/detail/poseidon2/arithmetic.hpp"
#include "merklize/detail/poseidon2/counts.hpp"

namespace merklize::hash::poseidon2 {

template <class Set>
struct QuotientBounds {
  static constexpr Outline outline = outline_of<Set>;
  static constexpr double p = outline.modulus, word = 0x1p32, count = 0x1p52;

  /// After an external layer on words. The second factor is the largest sum of a row of the block.
  static constexpr double mixed = word * (outline.block == Block::a ? 7 : 16) * (outline.width + 4) / 4;
  /// These multiples of p keep a difference, and the sum of an offset and a small negative multiple, above zero.
  static constexpr u64 difference_bias = (static_cast<u64>(mixed / p) + 1) * outline.modulus;
  static constexpr u32 max_negative_factor = 2;
  static constexpr u64 offset_bias = u64{3} * max_negative_factor * outline.modulus;
  /// An S-box takes a difference of words with an offset, or the first external layer's sums of words and constants.
  static constexpr double boxed = std::max(word + difference_bias + offset_bias + p, mixed / word * (word + p));
  /// An element may grow to this in the partial rounds, and all of them still add up to a count.
  static constexpr double grown = count / max_width;
  static constexpr u32 max_growing_factor = 1U << 16;

  /// How far past p a remainder may be, for each unit of the product.
  static constexpr double excess = 0x1p-48;
  static constexpr double total = p + count * excess;

  // These two leave out the primes within about 2^22 of 2^31, which get integers on every card.
  static constexpr bool products_fit = 2 * p + boxed * word * excess < word;
  static constexpr bool steps_fit =
      p + p * word * excess + total < word && p + max_growing_factor * grown * excess + total < word;
  static constexpr bool hold = products_fit && steps_fit;

  static_assert(boxed * boxed / p < count, "the quotient of an S-box's first square must be a count");
  static_assert(p + boxed * boxed * excess < word, "that square's remainder must fit a word");
  static_assert(p + p * (mixed + difference_bias) * excess < 2 * p, "a scaled value must be below 2 * p");
  static_assert(mixed + offset_bias + p <= boxed, "an S-box must take element 0 straight from an external layer");
  static_assert(word + outline.partial_rounds * total <= mixed, "an element that only gathers totals must stay small");
  static_assert(max_negative_factor * word <= offset_bias, "an offset must make up for a negative factor");
};

/// A factor, and an estimate from below of its quotient by p.
struct QuotientMultiplier {
  u32 factor;
  double over_p;
};

#ifdef __CUDACC__
/// As a literal, a double takes two instructions at each use. The host could change this, so it is loaded and kept.
template <class Arithmetic, u32 C>
static __constant__ double stored_over_p = Arithmetic::multiplier(C).over_p;
#endif

template <class SetType>
class Quotients {
  using Bounds = QuotientBounds<SetType>;
  static_assert(Bounds::products_fit, "an S-box's later products must fit a word, with a constant added");
  static_assert(Bounds::steps_fit, "a reducing step must fit a word, from a word or from a grown element");

 public:
  using Set = SetType;
  using Constants = Quotients;
  using Word = u32;
  using Value = double;
  using Offset = u64;
  using Multiplier = QuotientMultiplier;

  static constexpr u32 p = outline_of<Set>.modulus;
  static constexpr u32 unit = 1;
  static constexpr bool adds_in_box = true;

  MERKLIZE_INLINE static constexpr Offset offset(u32 c) { return c + Bounds::offset_bias; }
  MERKLIZE_INLINE static constexpr Multiplier multiplier(u32 c) { return {c, c * reciprocal}; }

  MERKLIZE_INLINE static constexpr unsigned lazy_steps(u32 factor) {
    if (factor > Bounds::max_growing_factor) return 1;
    return stays_a_count(Bounds::word, factor, 3) ? 4 : stays_a_count(Bounds::word, factor, 1) ? 2 : 1;
  }

  MERKLIZE_INLINE static constexpr bool may_enter_unreduced(u32 factor) {
    return factor > 1 && stays_a_count(Bounds::mixed, factor, 3);
  }

  MERKLIZE_INLINE static Word admit(Word word) { return word; }
  MERKLIZE_INLINE static Word canonical(Word word) { return lowered<p>(word); }
  MERKLIZE_INLINE static Value value(Word word) { return counts::of(word); }
  MERKLIZE_INLINE static Word word(Value x) { return counts::low(x); }

  template <unsigned Shift = 0>
  MERKLIZE_INLINE static Value add(Value a, Value b) {
    return Shift == 0 ? counts::add(a, b) : counts::multiply_add(b, 1U << Shift, a);
  }

  MERKLIZE_INLINE static Value subtract(Value a, Value b) {
    return counts::add(counts::add(a, counts::of(Bounds::difference_bias)), -b);
  }

  MERKLIZE_INLINE static Value times(const Multiplier& by, Value x) { return product(by, x, 0); }

  template <u32 C>
  MERKLIZE_INLINE static Value times(Value x) {
    return times(fixed<C>(), x);
  }

  MERKLIZE_INLINE static Value multiply_add(const Multiplier& by, Value x, Value total) {
    return product(by, x, word(total));
  }

  template <u32 C, Step How>
  MERKLIZE_INLINE static Value multiply_add(Value x, Value total) {
    if constexpr (How == Step::may_grow) {
      return counts::multiply_add(x, C, total);
    } else if constexpr (How == Step::precedes_offset && p - C <= Bounds::max_negative_factor) {
      return counts::multiply_add(x, -static_cast<double>(p - C), total);
    } else {
      return multiply_add(fixed<C>(), x, total);
    }
  }

  /// The integer ALU adds them, since the FP64 unit is the busier.
  template <unsigned Twice, unsigned Count>
  MERKLIZE_INLINE static Value total(const Array<Value, Count>& terms) {
    return reduce(integer_sum<Quotients, Twice>(terms));
  }

  MERKLIZE_INLINE static Value add_offset(Value x, Offset offset) { return add(x, counts::of(offset)); }

  MERKLIZE_INLINE static Value box(Value x, u32 addend = 0) {
    if constexpr (degree == 3) {
      return product(x, product(x, x), addend);
    } else {
      // For the three products with x, it pays to give x all of the division.
      const double half_way = counts::multiply(x, counts::half_way);
      const Multiplier by{word(x), counts::multiply(half_way, counts::half_way * reciprocal)};
      const Value cube = times(by, times(by, x));
      return product(by, product(cube, cube), addend);
    }
  }

  MERKLIZE_INLINE static u64 integer(Value x) { return counts::integer(x); }
  MERKLIZE_INLINE static Value from_integer(u64 n) { return counts::of(n); }
  MERKLIZE_INLINE static Value reduce(u64 n) { return times<1>(from_integer(n)); }

 private:
  static constexpr unsigned degree = outline_of<Set>.degree;
  static constexpr double reciprocal = (1 - 0x1p-49) / p;
  /// Newton's iteration, from within a factor of two, ends less than 2^-52 of the root away.
  static constexpr double root_of_reciprocal = [] {
    double root = 0x1p-15;
    for (unsigned i = 0; i < 8; ++i) root = (root + reciprocal / root) / 2;
    return root;
  }();

  MERKLIZE_INLINE static constexpr bool stays_a_count(double element, u32 factor, unsigned steps) {
    for (; steps > 0; --steps) element = element * factor + Bounds::total;
    return element < Bounds::grown;
  }

  template <u32 C>
  MERKLIZE_INLINE static Multiplier fixed() {
#ifdef __CUDA_ARCH__
    return {C, stored_over_p<Quotients, C>};
#else
    return multiplier(C);
#endif
  }

  MERKLIZE_INLINE static Value remainder(u32 low_dividend, double quotient) {
    return value(low_dividend + counts::low(quotient) * (0 - p));
  }

  MERKLIZE_INLINE static Value product(const Multiplier& by, Value x, u32 addend) {
    return remainder(by.factor * word(x) + addend, counts::floor_product(by.over_p, x));
  }

  /// Each factor takes half of the division by p, so a square needs that done only once.
  MERKLIZE_INLINE static Value product(Value a, Value b, u32 addend = 0) {
    constexpr double over_root = counts::half_way * root_of_reciprocal;
    const double quotient = counts::floor_product(counts::multiply(a, over_root), counts::multiply(b, over_root));
    return remainder(word(a) * word(b) + addend, quotient);
  }
};

}  // namespace merklize::hash::poseidon2
